package dev.benchline.runner.probe;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import java.util.function.LongFunction;

/**
 * When a process did its measured work, on the monotonic clock.
 *
 * @param windows gives those times, from the time at which the process ended
 * @param nanos how long that work took in all
 * @param callNanos what one call took; NaN if not known
 */
public record MeasuredPeriod(LongFunction<RangeSet<Long>> windows, double nanos, double callNanos) {
  /** The edges of a loop are known only roughly, so this much of it is left out at each. */
  private static final double MARGIN = 0.1;

  /** All that the process did counts. */
  public static MeasuredPeriod whole(double nanos, double callNanos) {
    return new MeasuredPeriod(end -> ImmutableRangeSet.of(Range.all()), nanos, callNanos);
  }

  /** A loop of {@code nanos}, after which the process went on for {@code thenNanos}. */
  public static MeasuredPeriod beforeEnd(double nanos, double thenNanos, double callNanos) {
    return new MeasuredPeriod(
        end ->
            ImmutableRangeSet.of(
                Range.closed(
                    end - (long) (thenNanos + (1 - MARGIN) * nanos),
                    end - (long) (thenNanos + MARGIN * nanos))),
        (1 - 2 * MARGIN) * nanos,
        callNanos);
  }
}
