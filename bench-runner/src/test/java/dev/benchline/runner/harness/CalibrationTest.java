package dev.benchline.runner.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.runner.BenchmarkFailure;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CalibrationTest {
  private static final double START_NANOS = 3e6;

  /** A benchmark whose costs are known. Every {@code period} iterations it does as much again. */
  private static final class Simulated implements Calibration.Trials {
    double nanos = 1000;
    double untimedNanos;
    double setUpNanos;
    double firstCallNanos;
    long period = Long.MAX_VALUE;
    double spentNanos;

    @Override
    public Calibration.Trial run(Pace pace) {
      long count = pace.iterations();
      double loop = nanos * (double) (count + count / period * period);
      double cold = pace.warmUpNanos() > 0 ? 0 : firstCallNanos;
      double process =
          START_NANOS + firstCallNanos + pace.loops() * (setUpNanos + loop + count * untimedNanos);
      spentNanos += process;
      return new Calibration.Trial(
          IntStream.range(0, pace.loops())
              .mapToObj(i -> (loop + (i == 0 ? cold : 0)) / count)
              .toList(),
          process,
          0);
    }

    Pace calibrated() throws BenchmarkFailure {
      return Calibration.of(this, 10);
    }
  }

  private final Simulated benchmark = new Simulated();

  @Test
  void aPlainBenchmarkGetsManyShortLoops() throws BenchmarkFailure {
    Pace pace = benchmark.calibrated();

    assertThat(pace.loops()).isEqualTo(10);
    assertThat(pace.loopNanos()).isBetween(ShortLoops.SHORT_NANOS, 2 * ShortLoops.SHORT_NANOS);
  }

  @Test
  void workThatShortLoopsEscapeIsInTheSample() throws BenchmarkFailure {
    benchmark.period = 1000;

    assertThat(benchmark.run(benchmark.calibrated()).best()).isEqualTo(2 * benchmark.nanos);
  }

  @Test
  void longSetUpIsPaidOnceForEachSample() throws BenchmarkFailure {
    benchmark.setUpNanos = 500e6;

    Pace pace = benchmark.calibrated();

    assertThat(pace.loops()).isEqualTo(1);
    assertThat(pace.loopNanos()).isGreaterThanOrEqualTo(ShortLoops.SHORT_NANOS);
  }

  @Test
  void aSlowFirstCallIsNotTheSample() throws BenchmarkFailure {
    benchmark.firstCallNanos = 200e6;

    assertThat(benchmark.run(benchmark.calibrated()).best()).isEqualTo(benchmark.nanos);
  }

  @Test
  void untimedWorkInTheLoopBoundsItsLength() throws BenchmarkFailure {
    for (double untimed = 1e3; untimed < 1e9; untimed *= 3) {
      Simulated paused = new Simulated();
      paused.untimedNanos = untimed;

      Pace pace = paused.calibrated();

      assertThat(paused.spentNanos).isLessThan(2e9 + 50 * untimed);
      assertThat(paused.run(pace).processNanos()).isLessThan(0.5e9 + 5 * untimed);
    }
  }

  @Test
  void sidesAgreeOnTheirLoopsUnlessOneIsFarSlower() {
    Pace brief = new Pace(250, 10, 1000, 0);
    Pace longer = new Pace(5000, 3, 1100, 0);
    Pace farSlower = new Pace(3, 10, 100_000, 0);

    assertThat(brief.beside(longer)).isEqualTo(new Pace(5000, 3, 1000, 0));
    assertThat(longer.beside(brief)).isEqualTo(longer);
    assertThat(brief.beside(farSlower).iterations())
        .isEqualTo(farSlower.beside(brief).iterations())
        .isLessThan(20);
  }
}
