package dev.benchline.compare.verdict;

import java.util.List;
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
  INCOMPLETE,
  /** A benchmark of the base is gone. */
  REMOVED,
  /** Every gate but {@link #SUSPECT}. */
  ALL;

  /** The gates that this one stands for. */
  public List<Gate> parts() {
    return this == ALL ? List.of(REGRESSION, FAILED, INCOMPLETE, REMOVED) : List.of(this);
  }

  public boolean isTrippedBy(Comparisons comparisons) {
    Stream<Comparison> rows = comparisons.rows().stream();
    return switch (this) {
      case REGRESSION -> rows.anyMatch(Comparison::isConfirmedRegression);
      case SUSPECT -> rows.anyMatch(row -> row.verdict() == Verdict.REGRESSED);
      case FAILED -> rows.anyMatch(Comparison::headFailed);
      case INCOMPLETE -> comparisons.incomplete();
      case REMOVED -> Gaps.removals(comparisons.rows()).findAny().isPresent();
      case ALL -> parts().stream().anyMatch(gate -> gate.isTrippedBy(comparisons));
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
