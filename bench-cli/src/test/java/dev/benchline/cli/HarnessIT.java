package dev.benchline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.app.AbRequest;
import dev.benchline.app.Benchline;
import dev.benchline.app.Settings;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.Round;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(900)
class HarnessIT {
  /** For the tests that build criterion, whose crates it caches. */
  @TempDir static Path store;

  @TempDir Path folder;

  private static JsonNode named(List<JsonNode> rows, String part) {
    return rows.stream()
        .filter(row -> row.get("benchmark").asText().contains(part))
        .findAny()
        .orElseThrow();
  }

  @ParameterizedTest
  @EnumSource(names = {"GO", "GOOGLE_BENCHMARK", "LIBTEST", "PYTEST"})
  void aSlowdownIsFoundAloneAndAnEarlyExitFails(HarnessProject kind) throws IOException {
    UserProject project = kind.in(folder);
    project.write(
        kind.benchmarks, Files.readString(folder.resolve(kind.benchmarks)) + kind.quitting);
    if (kind == HarnessProject.CRITERION) {
      project.edit(kind.benchmarks, "group, all", "group, all, quits");
    }
    project.commit();
    project.edit(kind.library, "1000", "20000").cli.with("BENCHLINE_STORE", store.toString());

    Cli.Result result = project.cli.run(1, "ab --threshold 40% --format json");

    List<JsonNode> rows = result.timings("comparisons");
    assertThat(result.stderr()).contains("Found a ");
    assertThat(rows).hasSize(3);
    assertThat(named(rows, "work").get("verdict").asText()).isEqualTo("regressed");
    assertThat(named(rows, "work").get("ratio").asDouble()).isGreaterThan(3);
    assertThat(named(rows, "steady").get("verdict").asText()).isEqualTo("unchanged");
    assertThat(named(rows, "quits").get("verdict").asText()).isEqualTo("failed");
    assertThat(project.shell("git status --porcelain")).isEqualTo("M " + kind.library);
  }

  @ParameterizedTest
  @EnumSource(names = {"CATCH2", "CRITERION"})
  @Tag("long")
  void soTooInTheFrameworksThatAreSlowToBuild(HarnessProject kind) throws IOException {
    aSlowdownIsFoundAloneAndAnEarlyExitFails(kind);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "GO|var sink|func TestMain(m *testing.M) { os.Exit(0) }; var sink",
        "GOOGLE_BENCHMARK|BENCHMARK(work);|BENCHMARK(work); int early = (exit(0), 0);",
        "CRITERION|c.bench_function(\"work\"|std::process::exit(0); c.bench_function(\"work\"",
        "PYTEST|import STEPS|import STEPS; import pytest; pytest.exit('', 0)"
      })
  @Tag("long")
  void anExitBeforeTheBenchmarksAreListedFailsThemAll(
      HarnessProject kind, String before, String after) throws IOException {
    UserProject project = kind.in(folder).edit(kind.benchmarks, before, after);
    project.cli.with("BENCHLINE_STORE", store.toString());

    assertThat(project.cli.run(1, "ab" + UserProject.LOOSELY).timings("comparisons"))
        .isNotEmpty()
        .allMatch(row -> row.get("verdict").asText().equals("failed"));
  }

  @Test
  @Tag("long")
  void aRunHasTheSeriesOfTheHarnesssOwnFile() throws IOException {
    UserProject project = HarnessProject.GO.in(folder);
    project.shell("go test -bench=. -benchtime=9x -benchmem > .git/own.txt");

    List<List<String>> series = new ArrayList<>();
    for (String command : List.of("show .git/own.txt", "run" + Cli.BRIEFLY)) {
      series.add(
          project
              .cli
              .run(0, command + " --format json")
              .json()
              .get("measurements")
              .valueStream()
              .map(
                  row ->
                      Stream.of("benchmark", "dataset", "backend", "variant", "metric")
                          .map(key -> row.get(key).asText())
                          .collect(joining("|")))
              .sorted()
              .toList());
    }

    assertThat(series.get(1)).isEqualTo(series.get(0)).anyMatch(one -> one.endsWith("allocs/op"));
  }

  @Test
  @Tag("long")
  void oneMoreAllocationIsARegression() throws IOException {
    UserProject project =
        HarnessProject.GO
            .in(folder)
            .edit("spin_test.go", "spin(999) } })", "spin(999); kept = new(int) } })")
            .write("kept.go", "package spin\nvar kept *int\n");

    assertThat(
            project
                .cli
                .run(0, "ab --filter steady" + UserProject.LOOSELY)
                .json()
                .get("comparisons"))
        .filteredOn(row -> row.get("metric").asText().equals("allocs/op"))
        .singleElement()
        .matches(row -> row.get("verdict").asText().equals("regressed"));
  }

  @Test
  @Tag("long")
  void aFailureHasTheToolsOwnWords() throws IOException {
    UserProject project = HarnessProject.GO.in(folder);

    assertThat(project.edit("steps.go", "1000", "many").cli.run(1, "ab").stdout())
        .contains("undefined: many");
    project
        .edit("steps.go", "many", "1000")
        .edit("spin_test.go", "spin(999)", "b.Fatal(\"out of string\")");
    assertThat(project.cli.run(1, "ab" + UserProject.LOOSELY).stdout()).contains("out of string");
  }

  @Test
  @Tag("long")
  void bisectUsesTheHarness() throws IOException {
    UserProject project = HarnessProject.GO.in(folder);
    String culprit = project.edit("steps.go", "1000", "20000").commit();
    project.write("README.md", "Later.\n").commit();

    assertThat(
            project
                .cli
                .run(0, "bisect --good HEAD~2 --filter work" + UserProject.LOOSELY)
                .json()
                .get("culprit")
                .asText())
        .isEqualTo(culprit);
  }

  @Test
  @Tag("long")
  void buildAndRunNeedNoConfigurationInAnyCommand() throws IOException {
    Fixtures.installed("gcc");
    UserProject project =
        new UserProject(folder)
            .write("nap.c", "#include <unistd.h>\nint main(void) { return usleep(1); }\n")
            .write("Makefile", "nap:\n");
    project.commit();
    assertThat(project.cli.run(2, "ab").stderr()).contains("benchline ab --build make --run");
    String flags = " --build 'make nap' --run ./nap";

    assertThat(project.edit("nap.c", "(1)", "(60000)").timing(0, flags).get("verdict").asText())
        .isEqualTo("regressed");
    String culprit = project.commit();
    project.commit();
    assertThat(
            project
                .cli
                .run(0, "run --rev HEAD~2..HEAD --format json" + Cli.BRIEFLY + flags)
                .timings("measurements"))
        .hasSize(2);
    assertThat(
            project
                .cli
                .run(0, "bisect --good HEAD~2" + flags + UserProject.LOOSELY)
                .json()
                .get("culprit")
                .asText())
        .isEqualTo(culprit);
  }

  @ParameterizedTest
  @CsvSource({"GO,golang-go", "CATCH2,catch2", "CRITERION,rustup", "PYTEST,pytest-benchmark"})
  void initWritesValidWorkflowsThatInstallTheToolchain(HarnessProject kind, String installed)
      throws IOException {
    Fixtures.installed("actionlint");
    UserProject project = kind.in(folder);

    project.cli.run(0, "init --ci github");

    assertThat(project.shell("actionlint && cat .github/workflows/benchmark.yml"))
        .contains(installed);
  }

  @Test
  void aPlugInAddsAHarness() throws IOException {
    new UserProject(folder).write("laps", "1000").commit();
    Fixtures.write(folder.resolve("laps"), "3000");
    Settings settings =
        new Settings()
            .plugin(
                binder ->
                    MapBinder.newMapBinder(binder, String.class, Harness.class)
                        .addBinding("laps")
                        .toInstance(new Laps()));

    assertThat(Benchline.open(folder, settings).ab(new AbRequest()).comparisons().rows())
        .singleElement()
        .matches(row -> row.verdict() == Verdict.REGRESSED);
  }

  /** Its one benchmark takes as long as a file says. */
  private static final class Laps implements Harness {
    @Override
    public String description() {
      return "a file of laps";
    }

    @Override
    public boolean recognises(Path folder) {
      return Files.exists(folder.resolve("laps"));
    }

    @Override
    public List<BenchmarkSet> build(HarnessSide side) {
      return List.of(
          new BenchmarkSet() {
            @Override
            public String name() {
              return "laps";
            }

            @Override
            public List<Series> list(Round round) {
              return List.of(BenchmarkSet.series("lap", ""));
            }

            @Override
            public List<Measurement> sample(Series benchmark, long iterations, Round round)
                throws BenchmarkFailure {
              return List.of(
                  BenchmarkSet.timing(
                      benchmark,
                      Double.parseDouble(
                          SourceText.read(round.run(side.command(List.of("cat", "laps")))))));
            }
          });
    }
  }
}
