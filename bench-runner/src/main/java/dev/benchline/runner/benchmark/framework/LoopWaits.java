package dev.benchline.runner.benchmark.framework;

import com.google.common.primitives.Doubles;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Launcher;
import dev.benchline.runner.harness.Pace;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * The wait for a processor in a sample of a harness, which is the fastest of its loops. One of
 * several short loops escapes other programs' load by itself, but a long loop does not.
 */
final class LoopWaits {
  /** What a scheduler lets a task run without a break. */
  private static final double LONG_LOOP_NANOS = 2e6;

  private static final double LEAST_SHARE_OF_LOOPS = 2.0 / 3;
  private static final double MOST_SHARE_ASLEEP = 0.03;

  private LoopWaits() {}

  static boolean isWait(Measurement one) {
    return one.series().metric().equals(Series.PROCESSOR_WAIT);
  }

  /**
   * For one iteration; empty if it is not known.
   *
   * @param read the loops' times, and then the other metrics
   * @param process the one that made them, unless a server did
   */
  static OptionalDouble of(List<Measurement> read, Pace pace, Optional<Launcher.Timing> process) {
    double[] loops = read.get(0).samples().map(Samples::toArray).orElse(new double[0]);
    if (loops.length == 0) {
      return OptionalDouble.empty();
    }
    OptionalDouble own =
        read.stream()
            .filter(LoopWaits::isWait)
            .flatMap(waits -> waits.samples().stream())
            .filter(waits -> waits.count() == loops.length)
            .findFirst()
            .map(Samples::toArray)
            .map(
                waits ->
                    IntStream.range(0, loops.length).mapToDouble(i -> loops[i] - waits[i]).min())
            .or(() -> process.map(whole -> fromProcess(loops, pace.iterations(), whole)))
            .orElse(OptionalDouble.empty());
    return own.stream().map(nanos -> Math.max(0, Doubles.min(loops) - nanos)).findAny();
  }

  /**
   * The kernel counts for the whole process. If that never slept and the loops were most of it,
   * they had their share of its waits.
   */
  private static OptionalDouble fromProcess(
      double[] loops, long iterations, Launcher.Timing whole) {
    double inLoops = Arrays.stream(loops).sum() * (double) iterations;
    double waited = whole.waitedNanos().orElse(Double.NaN);
    double own = whole.nanos() - waited;
    boolean isWholeProcess = inLoops == whole.nanos();
    boolean isKnown =
        whole.waitedNanos().isPresent()
            && inLoops / loops.length >= LONG_LOOP_NANOS
            && inLoops >= LEAST_SHARE_OF_LOOPS * whole.nanos()
            && inLoops <= whole.nanos()
            && (isWholeProcess
                || own - whole.userNanos() - whole.systemNanos() <= MOST_SHARE_ASLEEP * own);
    return isKnown
        ? OptionalDouble.of(Arrays.stream(loops).average().orElseThrow() * own / whole.nanos())
        : OptionalDouble.empty();
  }
}
