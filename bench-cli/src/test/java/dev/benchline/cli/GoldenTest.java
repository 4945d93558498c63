package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.pass.PassFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whole commands, on stored files, against the reports that they must give. {@code -Dgolden.update}
 * rewrites those.
 */
class GoldenTest {
  private static final Path GOLDEN =
      Fixtures.CHECKOUT.resolve("bench-cli/src/test/fixtures/golden");
  private static final String AB = "20261226-072638-8b18e237";

  @TempDir static Path folder;

  @BeforeAll
  static void copyInputs() throws IOException {
    FileUtils.copyDirectory(
        Fixtures.CHECKOUT.resolve("bench-core/src/test/fixtures").toFile(), folder.toFile());
    FileUtils.copyDirectory(
        Fixtures.CHECKOUT.resolve("bench-compare/src/test/fixtures/stores/1").toFile(),
        folder.resolve(".benchline").toFile());
    PassFixtures.unpacked("dumps/llvm14", folder);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      value = {
        "show.txt | show results/gbench-repetitions.json",
        "show-failures.md | show futhark/results/failures-0.25.27.json --format markdown",
        "show-ab.txt | show " + AB,
        "show-ab.md | show " + AB + " --format markdown",
        "compare.txt | compare futhark/results/kernels-opencl-0.25.27.json futhark/results/kernels-opencl-0.25.32.json",
        "compare.csv | compare results/gbench-single.json results/gbench-repetitions.json --format csv",
        "compare.json | compare results/gbench-single.json results/gbench-repetitions.json --format json",
        "comment.md | comment " + AB,
        "history.txt | history",
        "changes.txt | changes --all",
        "query.txt | query \"SELECT benchmark, metric, unit, exact, count(*) AS runs FROM measurements GROUP BY ALL ORDER BY ALL\"",
        "profile.txt | profile profiles/jax/sort/base.trace.json.gz profiles/jax/sort/new.trace.json.gz --top 5",
        "passes-time.txt | passes time passes/timing/gcc12.time-report.txt --top 5",
        "passes-show.txt | passes show llvm14/base.log",
        "passes-diverge.txt | passes diverge llvm14/base.log llvm14/no-vectorize.log",
        "graph.txt | graph passes/hlo/mlp.hlo.txt",
        "fusions.md | graph passes/hlo/mlp.hlo.txt passes/hlo/mlp-no-fusion.hlo.txt --format markdown"
      })
  void aReportIsAsItWas(String golden, String command) throws IOException {
    assertGolden(golden, cli().run(0, command).stdout());
  }

  @Test
  void aLocaleWithADecimalCommaChangesNothing() throws IOException {
    Locale usual = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      assertGolden("show-ab.txt", cli().run(0, "show " + AB).stdout());
    } finally {
      Locale.setDefault(usual);
    }
  }

  @Test
  void theDataOfTheSiteIsAsItWas() throws IOException {
    cli().run(0, "site public");

    Path data = folder.resolve("public/data");
    StringBuilder all = new StringBuilder();
    for (Path file : InputPaths.inFolder(data)) {
      all.append("== ")
          .append(data.relativize(file))
          .append('\n')
          .append(Files.readString(file).strip())
          .append('\n');
    }
    assertGolden("site-data.txt", all.toString());
  }

  private static Cli cli() {
    return new Cli(folder).at(Instant.parse("2027-01-01T00:00:00Z"));
  }

  private static void assertGolden(String name, String output) throws IOException {
    String anywhere = output.replace(folder.toRealPath() + "/", "");
    if (Boolean.getBoolean("golden.update")) {
      Fixtures.write(GOLDEN.resolve(name), anywhere);
    }
    assertThat(anywhere).isEqualTo(Files.readString(GOLDEN.resolve(name)));
  }
}
