package dev.benchline.compare.bisect;

import static java.util.Objects.requireNonNull;

import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a search came to.
 *
 * @param culprit confirmed against its parent; null if there is none
 * @param candidates the commits that may be to blame, oldest first; empty if the ends do not differ
 * @param reason why there is no culprit; else empty
 * @param trials in the order made; the first compares the ends
 * @param last the comparison that ended the search
 */
public record Bisection(
    @Nullable String culprit,
    List<String> candidates,
    String reason,
    List<Trial> trials,
    AbResult last) {
  /** One comparison of two commits, on the series that is followed. */
  public record Trial(
      String base, String commit, @Nullable Comparison comparison, Finding finding) {}

  /** What a trial says of its commit. {@code toString} gives the name that JSON uses. */
  public enum Finding {
    GOOD,
    BAD,
    /** It does not build or run, or could not be told from either end. */
    SKIPPED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Bisection {
    candidates = List.copyOf(candidates);
    trials = List.copyOf(trials);
  }

  /** The series that the search followed; empty if the ends do not differ. */
  public Optional<Series> followed() {
    return trials.stream().findFirst().map(first -> requireNonNull(first.comparison()).series());
  }

  /** This search, with more known of its last comparison. */
  public Bisection withLast(AbResult explained) {
    return new Bisection(culprit, candidates, reason, trials, explained);
  }
}
