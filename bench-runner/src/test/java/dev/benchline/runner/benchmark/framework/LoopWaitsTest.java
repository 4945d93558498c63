package dev.benchline.runner.benchmark.framework;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Launcher;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Pace;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopWaitsTest {
  private static final Series NAME = BenchmarkSet.series("a", "");

  /** The process has two loops of ten iterations, which take 3 and 5 ms each. */
  @ParameterizedTest
  @CsvSource({
    "100, 50, 50, 1", // An iteration takes half of the mean.
    "100, 0, 100, 0",
    "100, 50, 30,", // It slept, perhaps in the loops.
    "200, 100, 100,", // Most of it was set-up.
    "100, , 50," // It had threads.
  })
  void longLoopsHaveTheirShareOfAProcesssWaitsIfThatIsKnown(
      double wall, Double waited, double cpu, Double expected) {
    Launcher.Timing process =
        new Launcher.Timing(
            1e6 * wall,
            0,
            Launcher.Parallelism.SINGLE_THREAD,
            1e6 * cpu,
            0,
            0,
            false,
            nanos(waited),
            false,
            "");

    assertThat(
            LoopWaits.of(
                List.of(BenchmarkSet.timing(NAME, 3e6, 5e6)), Pace.of(10, 2), Optional.of(process)))
        .isEqualTo(nanos(expected));
  }

  private static OptionalDouble nanos(Double millis) {
    return millis == null ? OptionalDouble.empty() : OptionalDouble.of(1e6 * millis);
  }

  @Test
  void aServerTellsTheWaitOfEachLoop() {
    List<Measurement> read =
        List.of(
            BenchmarkSet.timing(NAME, 30, 50),
            BenchmarkSet.timing(NAME.withMetric(Series.PROCESSOR_WAIT), 5, 30));

    assertThat(LoopWaits.of(read, Pace.of(1, 2), Optional.empty())).hasValue(10);
  }
}
