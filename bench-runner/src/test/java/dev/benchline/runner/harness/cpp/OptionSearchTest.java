package dev.benchline.runner.harness.cpp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.benchline.core.Program;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionSearchTest {
  private final List<String> warnings = new ArrayList<>();

  /** Has a program where all of {@code needed} are turned over. Turning over BROKEN ones fails. */
  private static final class Project implements BuildSystem {
    private final List<Option> options;
    private final List<String> needed;
    List<String> changed = List.of();

    Project(String names, String needed) {
      this.options =
          Splitter.on(' ')
              .splitToStream(names)
              .map(name -> new Option(name, "", name.contains("DISABLE"), "-D" + name))
              .toList();
      this.needed = Splitter.on(' ').omitEmptyStrings().splitToList(needed);
    }

    @Override
    public String argumentsVariable() {
      return "ARGS";
    }

    @Override
    public Configuration configure(List<Option> turnedOver) throws BenchmarkFailure {
      changed = turnedOver.stream().map(Option::name).toList();
      if (changed.toString().contains("BROKEN")) {
        throw new BenchmarkFailure(Outcome.Cause.COMPILE, "no such library");
      }
      Program program = new Program("bench", Command.of(List.of("bench"), Map.of()), List.of());
      return new Configuration(
          changed.containsAll(needed) ? List.of(program) : List.of(), options, Set.of());
    }

    @Override
    public void build(List<Program> programs) {}
  }

  @ParameterizedTest
  @CsvSource({
    "P_TESTS P_BUILD_BENCHMARKS,                          P_BUILD_BENCHMARKS",
    "P_PERF_HOOKS P_LATEST_ABI P_BUILD_TESTS,             P_BUILD_TESTS",
    "P_TEST_BROKEN P_BUILD_THE_TESTS,                     P_BUILD_THE_TESTS",
    "P_BENCHMARKS P_TESTS,                                P_TESTS P_BENCHMARKS",
    "P_DISABLE_BENCHMARKS,                                P_DISABLE_BENCHMARKS",
    "P_TESTS P_BENCHMARKS P_PERF,                         ''"
  })
  void onlyTheOptionsThatBringBenchmarksStayChanged(String names, String needed)
      throws BenchmarkFailure {
    Project project = new Project(names, needed);

    assertThat(new OptionSearch(project, warnings::add).find().programs()).hasSize(1);
    assertThat(project.changed).isEqualTo(project.needed);
  }

  @Test
  void theOptionsThatStayOffAreNamed() throws BenchmarkFailure {
    var unused =
        new OptionSearch(new Project("P_BENCH_CUDA BROKEN_BENCHMARKS", ""), warnings::add).find();

    assertThat(warnings)
        .satisfiesExactly(
            one -> assertThat(one).contains("ARGS=-DBROKEN_BENCHMARKS"),
            one -> assertThat(one).contains("ARGS=-DP_BENCH_CUDA"));
  }

  @Test
  void aFailureIsShownIfItLeavesNoBenchmark() {
    Project project = new Project("BROKEN_BENCHMARKS", "BROKEN_BENCHMARKS");

    assertThatThrownBy(() -> new OptionSearch(project, warnings::add).find())
        .hasMessageContaining("no such library");
  }
}
