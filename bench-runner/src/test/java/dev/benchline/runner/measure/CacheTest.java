package dev.benchline.runner.measure;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is rebuilt when, seen through a compiler that counts its compiles. */
class CacheTest {
  @TempDir Path folder;

  private Variant counting;

  @BeforeEach
  void writeSuite() throws IOException {
    Fixtures.installed("futhark");
    Fixtures.write(
        folder.resolve("suite/p.fut"),
        "import \"../lib/k\"\n-- ==\n-- input @ x.in auto output\nentry main (x: i32) = x + k");
    Fixtures.write(folder.resolve("suite/x.in"), "1");
    Fixtures.write(folder.resolve("lib/k.fut"), "def k = 1i32");
    counting = compiler("compiler", "");
  }

  private Variant compiler(String name, String extra) throws IOException {
    String script =
        "#!/bin/sh\nif [ \"$1\" = c ]; then echo >>'"
            + folder.resolve("compiles")
            + "'; "
            + extra
            + " fi\nexec futhark \"$@\"\n";
    return Variant.PLAIN
        .withCompiler(Fixtures.write(folder.resolve(name), script).toString())
        .withVariable("CFLAGS", "-O0");
  }

  private String outcome(Suite suite, Variant variant) {
    return Iterables.getOnlyElement(
        Trials.outcomes(
                new Runner(new Store(folder.resolve("store")))
                    .run(suite, Trials.briefly().variants(List.of(variant))))
            .values());
  }

  /** Runs the suite, which must pass, and counts the compiles that it took. */
  private long compiles(Variant variant) throws IOException {
    Path log = Fixtures.write(folder.resolve("compiles"), "");
    assertThat(outcome(Trials.suite(folder, "suite"), variant)).isEqualTo("ok");
    return Files.size(log);
  }

  @Test
  void aBuildIsMadeAgainOnlyWhenSomethingThatItDependsOnChanges() throws IOException {
    assertThat(compiles(counting)).as("the build and its reference").isEqualTo(2);
    assertThat(compiles(counting)).isZero();
    assertThat(compiles(compiler("same-compiler-elsewhere", ""))).isZero();
    assertThat(compiles(counting.withFlags(List.of("--safe")))).isEqualTo(1);
    assertThat(compiles(counting.withVariable("CFLAGS", "-O0 -g"))).isEqualTo(1);

    Fixtures.write(folder.resolve("suite/x.in"), "\uFEFF2\r\n");
    assertThat(compiles(counting))
        .as("a new input needs a new reference output, and no compile")
        .isZero();

    Fixtures.write(folder.resolve("lib/k.fut"), "def k = 2i32");
    assertThat(compiles(counting)).isEqualTo(2);
    assertThat(folder.resolve("suite").toFile().list()).containsExactlyInAnyOrder("p.fut", "x.in");
  }

  @Test
  void aSeparateReferenceCompilerCatchesAMiscompile() throws IOException {
    Variant miscompiling = compiler("compiler", "sed -i 's/x + k/x - k/' \"$2\";");

    assertThat(outcome(Trials.suite(folder, "suite"), miscompiling)).isEqualTo("ok");
    assertThat(outcome(Trials.suite(folder, "suite").referenceCompiler("futhark"), miscompiling))
        .contains("expected 2i32, got 0i32");
  }
}
