package dev.benchline.compare.explain;

import dev.benchline.core.Words;
import dev.benchline.core.pair.Probe;
import java.util.Optional;

/**
 * Callgrind's processor takes no longer over subnormal numbers, so they are watched for in the real
 * one.
 */
final class SubnormalFindings {
  /** With fewer samples than this, their share is noise. */
  private static final int LEAST_LOOKS = 10;

  private static final double OFTEN = 0.3;

  private SubnormalFindings() {}

  static Optional<Finding> find(TimeBreakdown time, HotSpot spot) {
    double after = shareOfSubnormals(time.head().probe(), spot);
    double before = after < OFTEN ? after : shareOfSubnormals(time.base().probe(), spot);
    return before > after / 2 || after < OFTEN
        ? Optional.empty()
        : Optional.of(
            new Finding(
                    Finding.Rank.MECHANISM,
                    Evidence.Kind.SUBNORMAL,
                    spot.function(),
                    "It computes with subnormal numbers: they were seen in "
                        + Words.percent(after)
                        + " of the looks at it, and in "
                        + Words.percent(before)
                        + " on the base.")
                .withShare(spot.share()));
  }

  private static double shareOfSubnormals(Probe probe, HotSpot spot) {
    Probe.Subnormals watched = probe.watchSubnormals();
    return watched.seen().sum(spot::owns) / Math.max(LEAST_LOOKS, watched.looks().sum(spot::owns));
  }
}
