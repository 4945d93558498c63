package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.compare.ab.AbComparer;
import dev.benchline.compare.ab.AbOptions;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Progress;
import dev.benchline.core.store.Store;
import dev.benchline.report.markdown.MarkdownReporter;
import dev.benchline.report.view.AbView;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.measure.Pairing;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class ExtendingIT {
  @TempDir Path folder;

  private static List<String> verdicts(Cli.Result result) throws IOException {
    return result.timings("comparisons").stream().map(row -> row.get("verdict").asText()).toList();
  }

  @Test
  void theReadmesFirstCommandGivesPairedVerdicts() throws IOException {
    Fixtures.installed("gcc");
    String command =
        Files.readAllLines(Fixtures.CHECKOUT.resolve("README.md")).stream()
            .filter(line -> line.startsWith("./benchline "))
            .findFirst()
            .orElseThrow();

    Cli.Result result =
        new Cli(Fixtures.CHECKOUT)
            .run(0, command.replaceFirst("^\\S+", "") + " --format json --store " + folder);

    assertThat(result.timings("comparisons"))
        .hasSize(2)
        .allMatch(row -> row.get("confirmed").asBoolean() && row.get("pairs").size() >= 10);
  }

  @Test
  void aUsersOwnServerRunsAndDoctorNamesTheRulesThatItBreaks() throws IOException {
    String server =
        Files.readString(
            Fixtures.CHECKOUT.resolve("bench-runner/src/test/fixtures/echo-server.sh"));
    String block = "\n# ==\n# input { 7 } output { 7 }\n";
    Fixtures.write(folder.resolve("good.sh"), server + block);
    Fixtures.write(
        folder.resolve("bad.sh"),
        server.replace("clear) rm", "clear) echo").replace("echo '{", "echo '") + "exit 3" + block);
    Fixtures.write(
        folder.resolve("benchline.toml"),
        "[backends.shell]\nextensions = ['sh']\ncomment = '#'\ncompile = 'cp \"$BENCHLINE_SOURCE\" \"$BENCHLINE_ARTIFACT\"'\nserver = 'exec bash \"$BENCHLINE_ARTIFACT\"'");
    Cli cli = new Cli(folder);

    assertThat(cli.run(0, "run good.sh" + Cli.BRIEFLY).stdout())
        .contains("5.00 µs", "backend shell");
    assertThat(cli.run(0, "doctor good.sh").stdout()).contains("Every rule holds");
    assertThat(cli.run(1, "doctor bad.sh --format json").json().get("findings"))
        .filteredOn(finding -> !finding.get("ok").asBoolean())
        .map(finding -> finding.get("subject").asText())
        .containsExactly(
            "ends with status 0 when its input is closed",
            "\"report\" gives one JSON object",
            "\"clear\" frees every variable");
  }

  @Test
  @Tag("long")
  void aCmakeProjectOnGoogleBenchmarkIsRunAndComparedUnchanged() throws IOException {
    Fixtures.installed("cmake");
    Fixtures.require(
        Files.exists(Path.of("/usr/include/benchmark/benchmark.h")), "Google Benchmark");
    for (File file :
        Fixtures.CHECKOUT.resolve("docs/examples/command").toFile().listFiles(File::isFile)) {
      Files.copy(file.toPath(), folder.resolve(file.getName()));
    }
    Fixtures.commit(folder);
    Cli cli = new Cli(folder);

    assertThat(cli.run(0, "run --format json" + Cli.BRIEFLY).timings("measurements"))
        .map(row -> row.get("dataset").asText() + " " + row.get("processStarts"))
        .containsExactly("sum/1000 [0,1,2]", "sum/100000 [0,1,2]");

    Path source = folder.resolve("containers.cpp");
    Fixtures.write(
        source, Files.readString(source).replace("state.range(0)", "50 * state.range(0)"));
    assertThat(verdicts(cli.run(0, "ab containers --dataset sum/1000 --format json")))
        .containsExactly("regressed");

    Fixtures.write(source, "oops");
    assertThat(cli.run(1, "ab .").stdout()).contains("the build command exited", "oops");
  }

  @Test
  void aCommandWithNoResultsIsTimedWholeUnderEachVariant() throws IOException {
    Fixtures.write(
        folder.resolve("benchline.toml"),
        "[commands.nap]\nrun = 'test \"$OK\"'\n[variants.good]\nenv.OK = 1\n[variants.bad]");

    assertThat(
            new Cli(folder)
                .run(1, "run nap --variant good,bad --format json" + Cli.BRIEFLY)
                .timings("measurements"))
        .map(
            row ->
                row.get("variant").asText()
                    + " "
                    + row.get("status").asText()
                    + " "
                    + row.get("samples").size())
        .containsExactlyInAnyOrder("good ok 3", "bad failed 0");
  }

  @Test
  @Tag("long")
  void backendsAreSetSideBySideUnderTheNamesThatUsersExpect() throws IOException {
    Fixtures.installed("clang");

    assertThat(
            new Cli(folder)
                .run(
                    0,
                    "run "
                        + Fixtures.CHECKOUT.resolve("docs/examples/c")
                        + " --backend c --backend clang"
                        + Cli.BRIEFLY)
                .stdout())
        .contains("clang against gcc");
  }

  @Test
  @Tag("long")
  void compileTimesArePairedOnRequestAndAnotherCompilerIsNoEdit() throws IOException {
    Fixtures.installed("clang");
    Fixtures.write(
        folder.resolve("k.c"),
        "// ==\n// input { 1 }\n#include <stdint.h>\n#pragma benchline entry main = f(x: i32) -> i32\nint f(int x) { return x; }");

    JsonNode rows =
        new Cli(folder)
            .run(0, "ab k.c --new compiler=clang --compile-time --threshold *=900% --format json")
            .json()
            .get("comparisons");

    assertThat(rows)
        .filteredOn(row -> row.get("metric").asText().equals("compile-time"))
        .singleElement()
        .matches(row -> row.get("pairs").size() >= 10);
    assertThat(rows.toString()).doesNotContain("edited");
  }

  @Test
  void theLibrariesWorkWithNoInjector() throws IOException {
    Fixtures.installed("gcc");
    Runner runner = new Runner(new Store(folder));
    Suite suite =
        new Suite(List.of(Fixtures.CHECKOUT + "/docs/examples/c")).root(Fixtures.CHECKOUT);
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    AbResult result =
        runner.pair(
            suite,
            Pairing.of(Variant.PLAIN, Variant.PLAIN),
            new AbComparer(new AbOptions(), Progress.SILENT)::compare);
    new MarkdownReporter().write(AbView.of(result), out);

    assertThat(out.toString(UTF_8)).contains("2 unchanged", "`docs/examples/c/matmul.c`");
  }

  @Test
  @Tag("long")
  void doctorListsBackendsWithRemediesAndMeasuresNoise() throws IOException {
    Fixtures.installed("gcc");

    Cli.Result result = new Cli(folder).with("BENCHLINE_PYTHON", "false").run(0, "doctor");

    assertThat(result.stdout())
        .containsPattern("gcc \\(.*  ready")
        .containsPattern("jax \\(.py\\) +not ready .*pip install jax")
        .contains("bound by memory", "% found, in");
  }

  @Test
  void aPlugInJarAddsABackendAFormatAndAReporter() throws IOException {
    Path example = Fixtures.CHECKOUT.resolve("docs/examples/plugin");
    Path bin = Path.of(System.getProperty("java.home"), "bin");
    Fixtures.run(
        folder,
        bin.resolve("javac").toString(),
        "-Xlint:all,-classfile",
        "-Werror",
        "-cp",
        Fixtures.CHECKOUT + "/bench-cli/target/benchline/lib/*",
        "-d",
        "classes",
        example + "/ExamplePlugin.java");
    Fixtures.run(
        folder,
        bin.resolve("jar").toString(),
        "cf",
        "plugin.jar",
        "-C",
        "classes",
        ".",
        "-C",
        example.toString(),
        "META-INF");
    Fixtures.write(
        folder.resolve("k.sh"),
        Files.readString(Fixtures.CHECKOUT.resolve("bench-runner/src/test/fixtures/echo-server.sh"))
            + "\n# ==\n# input { 7 }");
    Fixtures.write(folder.resolve("old.laps"), "laps 1000 3000");
    Cli cli = new Cli(folder).with("BENCHLINE_PLUGINS", "plugin.jar");

    assertThat(cli.run(0, "run k.sh --format headline" + Cli.BRIEFLY).stdout())
        .startsWith("1 dataset measured");
    assertThat(cli.run(0, "show old.laps").stdout()).contains("2.00 µs");
  }
}
