package dev.benchline.runner.measure;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Progress;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is rebuilt when. */
class CacheTest {
  @TempDir Path folder;

  private final Variant plain = Variant.PLAIN.withVariable("CFLAGS", "-O0");
  private final List<String> started = new CopyOnWriteArrayList<>();

  @BeforeEach
  void writeSuite() throws IOException {
    Fixtures.installed("futhark");
    Fixtures.write(
        folder.resolve("suite/p.fut"),
        "import \"../lib/k\"\n-- ==\n-- input @ x.in auto output\nentry main (x: i32) = x + k");
    Fixtures.write(folder.resolve("suite/x.in"), "1");
    Fixtures.write(folder.resolve("lib/k.fut"), "def k = 1i32");
  }

  private String outcome(Suite suite, Variant variant) {
    Progress log =
        new Progress() {
          @Override
          public void detail(String command) {
            started.add(command);
          }
        };
    return Iterables.getOnlyElement(
        Trials.outcomes(
                new Runner(
                        new Store(folder.resolve("store")), new Backends(), log, Clock.systemUTC())
                    .run(suite, Trials.briefly().variants(List.of(variant))))
            .values());
  }

  /** Runs the suite, which must pass, and counts the compiles that it took. */
  private long compiles(Variant variant) throws IOException {
    started.clear();
    assertThat(outcome(Trials.suite(folder, "suite"), variant)).isEqualTo("ok");
    return started.stream().filter(command -> command.contains("futhark c ")).count();
  }

  @Test
  void aBuildIsMadeAgainOnlyWhenSomethingThatItDependsOnChanges() throws IOException {
    assertThat(compiles(plain)).as("the build and its reference").isEqualTo(2);
    assertThat(compiles(plain)).isZero();
    assertThat(
            compiles(
                plain.withCompiler(
                    Files.createSymbolicLink(
                            folder.resolve("futhark"), Fixtures.installed("futhark"))
                        .toString())))
        .isZero();
    assertThat(compiles(plain.withFlags(List.of("--safe")))).isEqualTo(1);
    assertThat(compiles(plain.withVariable("CFLAGS", "-O0 -g"))).isEqualTo(1);

    Fixtures.write(folder.resolve("suite/x.in"), "\uFEFF2\r\n");
    assertThat(compiles(plain))
        .as("a new input needs a new reference output, and no compile")
        .isZero();

    Fixtures.write(folder.resolve("lib/k.fut"), "def k = 2i32");
    assertThat(compiles(plain)).isEqualTo(2);
    assertThat(folder.resolve("suite").toFile().list()).containsExactlyInAnyOrder("p.fut", "x.in");
  }

  @Tag("long")
  @Test
  void aSeparateReferenceCompilerCatchesAMiscompile() throws IOException {
    Variant miscompiling =
        plain.withCompiler(
            Fixtures.write(
                    folder.resolve("compiler"),
                    "#!/bin/sh\n[ $1 != c ] || sed -i 's/x + k/x - k/' \"$2\"\nexec futhark \"$@\"")
                .toString());

    assertThat(outcome(Trials.suite(folder, "suite"), miscompiling)).isEqualTo("ok");
    assertThat(outcome(Trials.suite(folder, "suite").referenceCompiler("futhark"), miscompiling))
        .contains("expected 2i32, got 0i32");
  }
}
