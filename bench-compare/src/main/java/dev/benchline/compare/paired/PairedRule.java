package dev.benchline.compare.paired;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Comparators;
import dev.benchline.compare.verdict.Verdict;
import java.util.List;
import java.util.function.DoubleSupplier;

/**
 * When to look at the pairs, and what to conclude.
 *
 * @param threshold the smallest change that is reported, as a fraction
 * @param repeats true if a change must show again in fresh pairs before it is reported
 * @param unchangedAlpha a laxer level at which a small estimate may be called unchanged, or 0. It
 *     ends tests sooner, and so cannot raise the false-alarm rate
 */
public record PairedRule(
    List<Look> looks, double threshold, boolean repeats, double unchangedAlpha) {
  /** Three looks that share 1% equally, and no repeat. */
  public static final PairedRule BASIC =
      new PairedRule(
          List.of(new Look(10, 0.01 / 3), new Look(20, 0.01 / 3), new Look(40, 0.01 / 3)),
          0.01,
          false,
          0);

  /**
   * The rule of {@code benchline ab}. Its six looks share 0.875%, which leaves room for the {@link
   * RandomOrderTest}; ten pairs cannot spend less than 0.2%.
   */
  public static final PairedRule DEFAULT =
      new PairedRule(
          List.of(
              new Look(10, 0.002),
              new Look(20, 0.00135),
              new Look(40, 0.00135),
              new Look(80, 0.00135),
              new Look(160, 0.00135),
              new Look(320, 0.00135)),
          0.01,
          true,
          0.02);

  /** An interval shows that nothing changed if it stays within the threshold and this much more. */
  private static final double SLACK = 0.01;

  /** A look after so many pairs, at the two-sided level {@code alpha}. */
  public record Look(int pairs, double alpha) {
    public Look {
      checkArgument(
          pairs <= Interval.MAX_PAIRS && alpha >= Math.pow(2, 1.0 - pairs),
          "%s pairs cannot reach that level",
          pairs);
    }
  }

  public PairedRule {
    looks = List.copyOf(looks);
    checkArgument(
        !looks.isEmpty() && Comparators.isInStrictOrder(looks, comparingInt(Look::pairs)),
        "looks go from few pairs to many");
    checkArgument(threshold >= 0, "a threshold is not negative");
  }

  public PairedRule withThreshold(double fraction) {
    return new PairedRule(looks, fraction, repeats, unchangedAlpha);
  }

  /** A bound on the chance of reporting a change, in either direction, where there is none. */
  public double falseAlarmBound() {
    double alpha = looks.stream().mapToDouble(Look::alpha).sum();
    return repeats ? alpha * alpha / 2 : alpha;
  }

  /** Draws ln(new / base) of fresh pairs until there is a verdict. */
  public Decision decide(DoubleSupplier logRatios) {
    PairedTest test = new PairedTest(this);
    while (!test.isDecided()) {
      test.add(logRatios.getAsDouble());
    }
    return test.decision();
  }

  Verdict judge(Interval interval) {
    double least = Math.log1p(threshold);
    if (interval.low() > 0 && interval.estimate() >= least) {
      return Verdict.REGRESSED;
    } else if (interval.high() < 0 && interval.estimate() <= -least) {
      return Verdict.IMPROVED;
    }
    double margin = Math.log1p(threshold + SLACK);
    return interval.low() > -margin && interval.high() < margin
        ? Verdict.UNCHANGED
        : Verdict.INCONCLUSIVE;
  }

  boolean showsNoChange(Interval interval) {
    return Math.abs(interval.estimate()) < Math.log1p(threshold)
        && judge(interval) == Verdict.UNCHANGED;
  }

  /** True if the interval leaves no room for a change of the threshold's size in that direction. */
  boolean rulesOut(Verdict change, Interval interval) {
    return (change == Verdict.REGRESSED ? interval.high() : -interval.low())
        < Math.log1p(threshold);
  }
}
