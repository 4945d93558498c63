package dev.benchline.runner.run;

import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import dev.benchline.core.result.Samples;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Whether more calls would still move the median. Neighbouring calls are far from independent on a
 * busy machine, so this goes by the medians of consecutive batches (the method of batch means).
 */
final class Settling {
  private static final int BATCHES = 5;
  private static final double RELATIVE_ERROR = 0.01;

  private Settling() {}

  /** True if the standard error of the batches' medians is within 1%, or they are a tick apart. */
  static boolean hasSettled(double[] nanos) {
    int batches = Math.min(BATCHES, nanos.length);
    if (batches < 2) {
      return false;
    }
    Stats medians =
        Stats.of(
            IntStream.range(0, batches)
                .mapToObj(
                    i ->
                        Arrays.copyOfRange(
                            nanos, i * nanos.length / batches, (i + 1) * nanos.length / batches))
                .mapToDouble(Quantiles.median()::computeInPlace));

    return medians.max() - medians.min() <= Samples.of(nanos).tickNanos()
        || medians.sampleStandardDeviation() / Math.sqrt(batches)
            <= RELATIVE_ERROR * medians.mean();
  }
}
