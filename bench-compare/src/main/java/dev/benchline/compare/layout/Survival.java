package dev.benchline.compare.layout;

import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Verdict;

/** How much of a change is left once the code of both sides is aligned. */
enum Survival {
  ALL,
  PART,
  NONE,
  /** The aligned builds got no verdict. */
  UNKNOWN;

  /**
   * Parts of the first change. An estimate below the first, whose interval holds no change and
   * stays below the second, refutes it.
   */
  private static final double LITTLE = 1.0 / 3;

  private static final double MOST = 0.75;

  static Survival of(Comparison shipped, Comparison aligned) {
    Change first = shipped.change();
    Change again = aligned.change();
    double sign = Math.signum(Math.log(first.ratio()));
    double least = Math.min(sign * Math.log(first.low()), sign * Math.log(first.high()));
    double most = Math.max(sign * Math.log(again.low()), sign * Math.log(again.high()));
    if (!aligned.confirmed() || aligned.verdict() == Verdict.FAILED) {
      return UNKNOWN;
    } else if (aligned.verdict() == shipped.verdict()) {
      return most < least || Math.log(again.ratio()) / Math.log(first.ratio()) < MOST ? PART : ALL;
    } else if (aligned.verdict() != Verdict.INCONCLUSIVE) {
      return NONE;
    }
    boolean mayBeNone = Math.min(sign * Math.log(again.low()), sign * Math.log(again.high())) <= 0;
    double size = Math.abs(Math.log(first.ratio()));
    return mayBeNone && sign * Math.log(again.ratio()) < LITTLE * size && most < MOST * size
        ? NONE
        : UNKNOWN;
  }
}
