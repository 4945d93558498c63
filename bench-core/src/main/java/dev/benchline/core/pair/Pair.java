package dev.benchline.core.pair;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.Quantiles;
import dev.benchline.core.result.Samples;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * The timed calls of one fresh process of each side, in nanoseconds. A pair, and never a call, is
 * the unit of replication: two processes of one executable differ for as long as they live.
 *
 * @param baseFirst decided by a fair coin
 * @param alternating true if the sides took turns sample by sample; false if one process ended
 *     before the other began
 */
public record Pair(boolean baseFirst, boolean alternating, Samples base, Samples head) {
  public Pair {
    checkArgument(
        base.count() == head.count(), "both sides of a pair make the same number of calls");
  }

  /** The median of ln(new / base) over neighbouring calls. A time of 0 counts as one tick. */
  public double logRatio() {
    double tick = Math.min(base.tickNanos(), head.tickNanos());
    DoubleUnaryOperator log = nanos -> Math.log((nanos > 0 ? nanos : tick) / tick);
    if (!alternating) {
      return log.applyAsDouble(head.median()) - log.applyAsDouble(base.median());
    }
    double[] before = Arrays.stream(base.toArray()).map(log).toArray();
    double[] after = Arrays.stream(head.toArray()).map(log).toArray();
    double[] differences = new double[2 * before.length - 1];
    // Call i of the whole sequence and call i + 1 always belong to different sides.
    Arrays.setAll(
        differences,
        i -> baseFirst ? after[i / 2] - before[(i + 1) / 2] : after[(i + 1) / 2] - before[i / 2]);
    return Quantiles.median().computeInPlace(differences);
  }
}
