package dev.benchline.compare.verdict;

import java.util.Locale;
import java.util.stream.Stream;

/** A condition on which a build may be failed. */
public enum Gate {
  /** A confirmed regression. */
  REGRESSION,
  /** A regression, confirmed or only suspected. */
  SUSPECT,
  /** The new side failed. */
  FAILED,
  /** Something was meant to be compared and was not. */
  INCOMPLETE;

  public boolean isTrippedBy(Comparisons comparisons) {
    Stream<Comparison> rows = comparisons.rows().stream();
    return switch (this) {
      case REGRESSION -> rows.anyMatch(Comparison::isConfirmedRegression);
      case SUSPECT -> rows.anyMatch(row -> row.verdict() == Verdict.REGRESSED);
      case FAILED -> rows.anyMatch(Comparison::headFailed);
      case INCOMPLETE -> comparisons.incomplete();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
