package dev.benchline.compare.ab;

import com.google.common.primitives.Doubles;
import dev.benchline.compare.paired.Interval;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.pair.Pair;
import java.util.ArrayList;
import java.util.List;

/**
 * The part of a change in a call's time on the host that the device's time does not account for.
 */
final class LaunchOverhead {
  private static final double ALPHA = 0.01;

  private final List<Double> logRatios = new ArrayList<>();

  /** A longer kernel may hide behind the launches, so it accounts for no more than the host saw. */
  void add(Pair onDevice, Pair onHost) {
    double before = onHost.base().median();
    double after = onHost.head().median();
    double extra = after - before;
    double accounted =
        Doubles.constrainToRange(
            onDevice.head().median() - onDevice.base().median(),
            Math.min(0, extra),
            Math.max(0, extra));
    logRatios.add(before > 0 && after > 0 ? Math.log((after - accounted) / before) : 0);
  }

  /** Whether it changed by the threshold, a fraction, in the verdict's direction. */
  boolean accountsFor(Verdict verdict, double threshold) {
    Interval own = Interval.of(Doubles.toArray(logRatios), ALPHA);
    return Math.abs(own.estimate()) >= Math.log1p(threshold)
        && (verdict == Verdict.REGRESSED ? own.low() > 0 : own.high() < 0);
  }
}
