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

  private static List<String> labels(List<JsonNode> rows) {
    return rows.stream()
        .map(row -> (row.get("benchmark").asText() + " " + row.get("dataset").asText()).strip())
        .toList();
  }

  /** Adds what ordinary projects have, and gives a word of the warning that this must cause. */
  private static String complicate(HarnessProject kind, UserProject project) throws IOException {
    switch (kind) {
      case GO -> {
        project
            .edit("spin_test.go", "var _ = os.Exit", "var kept *int")
            .edit(
                "spin_test.go",
                "{ for i := 0; i < b.N; i++ { spin(Steps)",
                "{ os.Stdout.WriteString(\"7\"); for i := 0; i < b.N; i++ { if Steps > 1000 { kept = new(int) }; spin(Steps)")
            .write("slow_test.go", "//go:build slow\n\npackage spin\nfunc BenchmarkSlow() {}\n");
        return "GOFLAGS=-tags";
      }
      case GOOGLE_BENCHMARK -> {
        project
            .edit(
                "spin.cpp",
                "spin(STEPS); }",
                "spin(STEPS); state.counters[\"allocs\"] = state.iterations(); }\nint banner = printf(\"Spins\\n...\");")
            .edit(
                "CMakeLists.txt",
                "add_executable(spin spin.cpp)",
                "add_library(loops OBJECT spin.cpp)\n  add_executable(spin $<TARGET_OBJECTS:loops>)")
            .write("apart/other.cpp", "#include <benchmark/benchmark.h>\n");
        return "apart/other.cpp";
      }
      case LIBTEST -> {
        project
            .write(
                ".cargo/config.toml",
                "[build]\nrustflags = ['--cfg', 'configured']\n[env]\nSPIN = 'set'\n")
            .edit(
                "benches/loops.rs",
                "#[bench]\nfn work(b: &mut test::Bencher) {",
                "#[cfg(all(configured, given))]\n#[bench]\nfn work(b: &mut test::Bencher) { std::env::var(\"SPIN\").unwrap();")
            .write("asv.conf.json", "{}");
        return "asv";
      }
      case CATCH2 -> {
        project.edit(
            "spin.cpp",
            "BENCHMARK(\"work\") { return spin(STEPS); };",
            "}\nvoid helper() { BENCHMARK(std::string{\"work\"}) { return spin(STEPS); }; }\nTEST_CASE(\"helped\") { SECTION(\"one\") { helper(); }");
        return "a test, which has no";
      }
      case CRITERION -> {
        project
            .edit(
                "benches/loops.rs",
                "c.bench_function(\"work\"",
                "print!(\"...\"); c.bench_function(&\"work_\".repeat(21)")
            .edit(
                "benches/loops.rs",
                "c.bench_function(\"quits\"",
                "c.benchmark_group(\"long\").measurement_time(std::time::Duration::from_secs(3600)).bench_function(\"quits\"")
            .edit("benches/loops.rs", "group, all", "group, all, quits")
            .write(
                "benches/forgotten.rs",
                "fn all(_: &mut criterion::Criterion) {}\ncriterion::criterion_group!(group, all);\n");
        return "harness = false";
      }
      default -> {
        return "";
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"GO", "GOOGLE_BENCHMARK", "LIBTEST", "PYTEST"})
  void aSlowdownIsFoundAloneAndAnEarlyExitFails(HarnessProject kind) throws IOException {
    UserProject project = kind.in(folder);
    project.write(
        kind.benchmarks, Files.readString(folder.resolve(kind.benchmarks)) + kind.quitting);
    String warned = complicate(kind, project);
    project.commit();
    project.edit(kind.library, "1000", "20000").cli.with("BENCHLINE_STORE", store.toString());
    String flags =
        kind == HarnessProject.LIBTEST
            ? " --base flags=--cfg=given --new flags=--cfg=given --base rev=HEAD"
            : "";

    Cli.Result result = project.cli.run(1, "ab --threshold 40% --format json" + flags);

    List<JsonNode> rows = result.timings("comparisons");
    assertThat(result.stderr()).contains("Found a ");
    assertThat(result.json().get("warnings").toString()).contains(warned);
    assertThat(rows).hasSize(3);
    assertThat(named(rows, "work").get("verdict").asText()).isEqualTo("regressed");
    assertThat(named(rows, "work").get("ratio").asDouble()).isGreaterThan(3);
    assertThat(named(rows, "steady").get("verdict").asText()).isEqualTo("unchanged");
    assertThat(named(rows, "quits").get("verdict").asText()).isEqualTo("failed");
    assertThat(
            result
                .json()
                .get("comparisons")
                .valueStream()
                .filter(row -> row.get("benchmark").asText().contains("work"))
                .filter(row -> row.get("metric").asText().startsWith("allocs"))
                .map(row -> row.get("new").asInt() + " " + row.get("verdict").asText()))
        .isEqualTo(
            switch (kind) {
              case GO -> List.of("1 regressed");
              case GOOGLE_BENCHMARK -> List.of("1 unchanged");
              default -> List.of();
            });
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
  void anExitBeforeTheBenchmarksAreListedIsAFailure(
      HarnessProject kind, String before, String after) throws IOException {
    UserProject project = kind.in(folder).edit(kind.benchmarks, before, after);
    project.cli.with("BENCHLINE_STORE", store.toString());

    assertThat(project.cli.run(1, "run --no-record --format json").timings("measurements"))
        .singleElement()
        .matches(row -> row.get("status").asText().equals("failed"));
  }

  @Test
  @Tag("long")
  void aRunHasTheSeriesOfGosOwnFileInEveryModule() throws IOException {
    UserProject project =
        HarnessProject.GO
            .in(folder)
            .write(
                "main_test.go",
                "package spin\nimport \"time\"\nfunc init() { time.Sleep(350 * time.Millisecond) }\n")
            .write("speed/go.mod", "module speed\ngo 1.19\n")
            .write(
                "speed/own_test.go",
                "package speed\nimport \"testing\"\nfunc BenchmarkOwn(b *testing.B) { b.Run(\"a|b\", func(b *testing.B) { b.ReportMetric(0, \"ns/op\"); b.ReportMetric(3, \"misses/op\") }) }\n");
    project.shell(
        "for module in . speed; do go test -C $module -bench=. -benchtime=9x -benchmem; done > .git/own.txt");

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
              .filter(one -> !one.equals("BenchmarkOwn/a|b|speed|||time"))
              .sorted()
              .toList());
    }

    assertThat(series.get(1)).isEqualTo(series.get(0)).anyMatch(one -> one.endsWith("misses/op"));
  }

  @Test
  @Tag("long")
  void aFailureHasTheToolsOwnWordsAndLeavesTheOtherBenchmarks() throws IOException {
    UserProject project = HarnessProject.GO.in(folder);
    project
        .write(
            "other/o_test.go",
            "package other\nimport \"testing\"\nconst n = 1\nfunc BenchmarkOther(b *testing.B) {}\n")
        .commit();
    project
        .edit("other/o_test.go", "= 1", "= many")
        .edit("spin_test.go", "spin(999)", "b.Fatal(\"out of string\")");

    Cli.Result result = project.cli.run(1, "ab" + UserProject.LOOSELY);

    assertThat(result.stdout()).contains("undefined: many", "out of string");
    assertThat(result.timings("comparisons"))
        .extracting(row -> row.get("verdict").asText())
        .containsExactly("failed", "failed", "unchanged");
  }

  @Test
  @Tag("long")
  void aLibtestBenchmarkThatReadsTheClockGetsTheTrueOne() throws IOException {
    UserProject project =
        HarnessProject.LIBTEST
            .in(folder)
            .edit(
                "benches/loops.rs",
                "spin::spin(spin::STEPS)",
                "{ let start = std::time::Instant::now(); let first = start.elapsed(); assert!(first <= start.elapsed()) }");

    assertThat(
            project
                .cli
                .run(
                    0,
                    "run --filter work --runs=1 --min-seconds=0 --no-convergence-phase --format json")
                .timings("measurements"))
        .singleElement()
        .matches(row -> row.get("median").asDouble() > 0);
  }

  @Test
  @Tag("long")
  void cmakeBuildsWithTheReleasePresetAndTheOptionOfTheTests() throws IOException {
    UserProject project =
        HarnessProject.GOOGLE_BENCHMARK
            .in(folder)
            .edit("CMakeLists.txt", "SPIN_BENCHMARKS", "SPIN_TESTS")
            .edit(
                "spin.cpp",
                "BENCHMARK(steady);",
                "BENCHMARK(steady)->Name(NAME);\nBENCHMARK(work)->Name(NAME);")
            .write(
                "CMakePresets.json",
                """
                {"version": 3, "configurePresets": [
                  {"name": "debug", "cacheVariables": {"CMAKE_BUILD_TYPE": "Debug"}},
                  {"name": "far", "cacheVariables": {"CMAKE_BUILD_TYPE": "Release", "CMAKE_CXX_COMPILER": "absent"}},
                  {"name": "base", "hidden": true, "cacheVariables": {"CMAKE_BUILD_TYPE": "Release"}},
                  {"name": "fast", "inherits": "base", "cacheVariables": {"CMAKE_CXX_FLAGS": "-DNAME=__STRING\\\\(preset\\\\)"}}]}
                """);

    assertThat(
            labels(project.cli.run(0, "run --format json" + Cli.BRIEFLY).timings("measurements")))
        .containsExactlyInAnyOrder("preset", "preset #2", "work");
  }

  @Test
  @Tag("long")
  void mesonsEntriesAreThoseOfItsOwnCommand() throws IOException {
    Fixtures.installed("meson");
    UserProject project = HarnessProject.GOOGLE_BENCHMARK.in(folder);
    project
        .write("meson_options.txt", "option('benchmarks', type: 'feature', value: 'disabled')\n")
        .write(
            "meson.build",
            """
            project('spin', 'cpp', default_options: ['cpp_std=c++14'])
            summary({'buildtype': get_option('buildtype')})
            assert(get_option('buildtype') == 'release')
            if get_option('benchmarks').enabled()
              loops = executable('spin', 'spin.cpp', link_args: ['-lbenchmark_main', '-lbenchmark'])
              benchmark('loops', loops, args: ['--benchmark_filter=work', '--benchmark_min_time=0.01'])
              benchmark('whole', find_program('sh'), args: ['-c', 'test "$SPIN" -a -f steps.h'],
                        env: {'SPIN': 'set'}, workdir: meson.project_source_root(), suite: 'plain')
              benchmark('absent', find_program('sh'), args: ['-c', 'exit 77'])
            endif
            """);

    JsonNode rows =
        project
            .cli
            .run(0, "doctor --cross-check --harness meson --format json")
            .json()
            .get("benchmarks");

    assertThat(labels(rows.valueStream().toList())).containsExactlyInAnyOrder("work", "whole");
    assertThat(rows).allMatch(row -> row.get("ratio").asDouble() > 0);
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
