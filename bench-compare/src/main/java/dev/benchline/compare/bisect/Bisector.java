package dev.benchline.compare.bisect;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the worst regression between two commits to the one that brought most of it. Every trial
 * is against the good end, so that errors do not add up.
 */
public final class Bisector {
  /** Measures two commits in pairs. */
  public interface Judge {
    /** With {@code only}, the other series may be left out. */
    AbResult compare(String base, String commit, @Nullable Series only);
  }

  private final List<String> commits;
  private final Judge judge;
  private final List<Bisection.Trial> trials = new ArrayList<>();

  /** {@code commits} run from the good one to the bad one, each the first parent of the next. */
  public Bisector(List<String> commits, Judge judge) {
    checkArgument(commits.size() > 1, "a search needs two ends");
    this.commits = List.copyOf(commits);
    this.judge = judge;
  }

  public Bisection search() {
    trials.clear();
    int end = commits.size() - 1;
    AbResult ends = judge.compare(commits.get(0), commits.get(end), null);
    Symptom worst = Symptom.worstOf(ends).orElse(null);
    if (worst == null) {
      boolean failed =
          ends.comparisons().rows().stream().anyMatch(row -> row.verdict() == Verdict.FAILED);
      return new Bisection(
          null,
          List.of(),
          failed
              ? "an end does not build or run, and nothing else regressed"
              : "no regression is confirmed between the two ends",
          trials,
          ends);
    }
    trials.add(
        new Bisection.Trial(commits.get(0), commits.get(end), worst.row(), Bisection.Finding.BAD));

    int good = 0;
    int bad = end;
    Set<Integer> skipped = new HashSet<>();
    for (OptionalInt next = middle(good, bad, skipped);
        next.isPresent();
        next = middle(good, bad, skipped)) {
      String commit = commits.get(next.getAsInt());
      Comparison row = worst.rowIn(judge.compare(commits.get(0), commit, worst.series()));
      Bisection.Finding finding = worst.classify(row);
      trials.add(new Bisection.Trial(commits.get(0), commit, row, finding));
      switch (finding) {
        case GOOD -> good = next.getAsInt();
        case BAD -> bad = next.getAsInt();
        case SKIPPED -> skipped.add(next.getAsInt());
      }
    }
    return confirm(good, bad, worst, ends);
  }

  private Bisection confirm(int good, int bad, Symptom symptom, AbResult ends) {
    boolean measured = good == 0 && bad == commits.size() - 1;
    AbResult last =
        measured ? ends : judge.compare(commits.get(good), commits.get(bad), symptom.series());
    Comparison row = symptom.rowIn(last);
    boolean confirmed = symptom.isConfirmedBy(row);
    if (!measured) {
      trials.add(
          new Bisection.Trial(
              commits.get(good),
              commits.get(bad),
              row,
              confirmed ? Bisection.Finding.BAD : Bisection.Finding.SKIPPED));
    }
    if (!confirmed) {
      int unchanged =
          trials.stream()
              .filter(
                  trial ->
                      trial.finding() == Bisection.Finding.GOOD
                          && !requireNonNull(trial.comparison()).isConfirmedRegression())
              .mapToInt(trial -> commits.indexOf(trial.commit()))
              .max()
              .orElse(0);
      int from = unchanged == good ? 0 : unchanged;
      return new Bisection(
          null,
          commits.subList(from + 1, commits.size()),
          "the commit that the search came to is not confirmed against its parent; the regression may be spread over several",
          trials,
          last);
    }
    List<String> candidates = commits.subList(good + 1, bad + 1);
    return candidates.size() == 1
        ? new Bisection(candidates.get(0), candidates, "", trials, last)
        : new Bisection(
            null, candidates, "all but the last of the candidates had to be skipped", trials, last);
  }

  /**
   * Commits that do not build tend to lie together, so the next to try is in the middle of the
   * longest stretch that has none.
   */
  private static OptionalInt middle(int good, int bad, Set<Integer> skipped) {
    int[] tried =
        IntStream.rangeClosed(good, bad)
            .filter(i -> i == good || i == bad || skipped.contains(i))
            .toArray();
    return IntStream.range(1, tried.length)
        .filter(i -> tried[i] - tried[i - 1] > 1)
        .boxed()
        .max(comparingInt(i -> tried[i] - tried[i - 1]))
        .stream()
        .mapToInt(i -> (tried[i] + tried[i - 1]) / 2)
        .findAny();
  }
}
