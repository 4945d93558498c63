package dev.benchline.compare.bisect;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong at the bad end of a search: a slowdown, which may be a time-out, or else a result
 * that differs.
 */
record Symptom(Comparison row) {
  /** A time-out shows a slowdown only if the good end is clear of the limit by this factor. */
  private static final double CLEARANCE = 3;

  /** The worst of a comparison; empty if nothing is wrong that a search could follow. */
  static Optional<Symptom> worstOf(AbResult result) {
    return result.comparisons().rows().stream()
        .filter(Symptom::isShownBy)
        .min(
            comparing(
                (Comparison row) -> row.series().isMain() ? 0 : row.isResultDifference() ? 1 : 2))
        .map(Symptom::new);
  }

  static boolean isShownBy(@Nullable Comparison row) {
    return row != null
        && (row.isConfirmedRegression()
            || row.isResultDifference()
            || timedOutBy(row) >= CLEARANCE);
  }

  /**
   * How many times slower than the base a side that timed out is at least; NaN for any other row.
   */
  private static double timedOutBy(Comparison row) {
    if (row.base() == null || row.head() == null) {
      return Double.NaN;
    }
    return row.head().detail(Measurement.AT_LEAST).map(Doubles::tryParse).orElse(Double.NaN)
        / row.base().median().orElse(Double.NaN);
  }

  Series series() {
    return row.series();
  }

  /**
   * Where the results agree there is no row for them, and the timing's shows that both sides ran.
   */
  @Nullable Comparison rowIn(AbResult result) {
    return result.comparisons().rows().stream()
        .filter(
            other ->
                other.series().equals(series())
                    || (row.isResultDifference()
                        && other.series().equals(series().withMetric(Series.TIME))))
        .findFirst()
        .orElse(null);
  }

  boolean isConfirmedBy(@Nullable Comparison trial) {
    return isShownBy(trial) && requireNonNull(trial).series().equals(series());
  }

  /** A commit is bad if it has more than half of the regression. */
  Bisection.Finding classify(@Nullable Comparison trial) {
    if (trial == null) {
      return Bisection.Finding.SKIPPED;
    } else if (trial.verdict() == Verdict.FAILED) {
      return isConfirmedBy(trial) ? Bisection.Finding.BAD : Bisection.Finding.SKIPPED;
    } else if (trial.base() == null || trial.head() == null) {
      return Bisection.Finding.SKIPPED;
    } else if (row.isResultDifference() || trial.has(Fact.LAYOUT)) {
      return Bisection.Finding.GOOD;
    }
    double halfway = Math.sqrt(row.verdict() == Verdict.FAILED ? timedOutBy(row) : row.worsening());
    return switch (trial.verdict()) {
      case REGRESSED ->
          trial.worsening() >= halfway ? Bisection.Finding.BAD : Bisection.Finding.GOOD;
      case INCONCLUSIVE ->
          trial.change().high() < halfway
              ? Bisection.Finding.GOOD
              : trial.change().low() > halfway ? Bisection.Finding.BAD : Bisection.Finding.SKIPPED;
      default -> Bisection.Finding.GOOD;
    };
  }
}
