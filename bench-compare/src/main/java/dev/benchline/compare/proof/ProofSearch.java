package dev.benchline.compare.proof;

import static java.util.Comparator.comparing;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.explain.Inquiry;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Progress;
import dev.benchline.core.Words;
import dev.benchline.core.pair.Delta;
import dev.benchline.core.pair.Experiment;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The search for the proof of one regression. */
final class ProofSearch {
  /** More deltas than this name no cause. */
  private static final int MOST_DELTAS = 12;

  private static final int MOST_GUESSES = 3;

  private final Comparison row;
  private final Experiment experiment;
  private final Suspects suspects;
  private final TrialRunner trials;
  private final Progress progress;
  private ProofText answers = new ProofText(List.of());
  private DeltaDebugger search = new DeltaDebugger(List.of(), deltas -> Recovery.NONE);
  private Set<Delta> cause = Set.of();
  private Inquiry inquiry = Inquiry.NONE;

  ProofSearch(
      Comparison row,
      Explanation explanation,
      Experiment experiment,
      boolean resultsDiffer,
      Duration limit,
      Ticker ticker,
      Progress progress) {
    this.row = row;
    this.experiment = experiment;
    this.progress = progress;
    this.suspects = new Suspects(explanation);
    this.trials = new TrialRunner(row, experiment, resultsDiffer, limit, ticker);
  }

  /** Empty unless it is proved. */
  Set<Delta> cause() {
    return cause;
  }

  Inquiry inquiry() {
    return new Inquiry(inquiry.text(), inquiry.proof(), trials.builds());
  }

  /** {@code earlier} are the causes of other regressions, which often share one. */
  void findCause(Collection<Set<Delta>> earlier) {
    run(
        () -> {
          answers = new ProofText(experiment.deltas());
          List<Delta> deltas = suspects.ordered(answers.all());
          if (deltas.isEmpty()) {
            giveUp("the sides have the same files and settings");
            return;
          }
          search = new DeltaDebugger(deltas, undone -> measure(undone, search.suspected()));
          Stream<Set<Delta>> likely =
              Dependencies.units(deltas).stream()
                  .filter(unit -> unit.stream().anyMatch(suspects::isLikely))
                  .limit(MOST_GUESSES);
          Set<Delta> found =
              search.smallest(
                  Stream.concat(earlier.stream().filter(deltas::containsAll), likely).toList());
          if (found.size() > 1 && found.size() <= MOST_DELTAS && !search.isHeldTogether()) {
            // One unlucky trial would leave a harmless delta in, so each must be needed on fresh
            // pairs too.
            found =
                new DeltaDebugger(
                        deltas.stream().filter(found::contains).toList(),
                        undone -> measure(undone, 1))
                    .smallest(List.of());
          }
          if (found.stream().anyMatch(delta -> delta.kind() == Delta.Kind.COMPILER)) {
            findPass();
          } else if (found.size() > MOST_DELTAS) {
            giveUp("no fewer than " + found.size() + " parts give the time back");
          } else if (!prove(
              found,
              found.size() > 1 && search.isHeldTogether()
                  ? " They could not all be undone apart."
                  : "")) {
            giveUp(
                "undoing "
                    + ProofText.names(found)
                    + " seemed to give the time back, but fresh pairs did not confirm it");
          }
        });
  }

  /** Switching passes off adds up to no faster program, so each is tried alone. */
  private void findPass() {
    List<Delta> passes = suspects.ordered(experiment.passes());
    for (int i = 0; i < passes.size(); i++) {
      Set<Delta> pass = Set.of(passes.get(i));
      if (measure(pass, passes.size() - i) == Recovery.ALL) {
        if (!prove(pass, "")) {
          giveUp(
              "switching off "
                  + ProofText.names(pass)
                  + " seemed to give the time back, but fresh pairs did not confirm it");
        }
        return;
      }
    }
    giveUp(
        passes.isEmpty()
            ? "the compilers differ, and the new one has no passes that Benchline can switch off"
            : "the compilers differ, and switching off any one of "
                + passes.size()
                + " passes does not give the time back");
  }

  /** Where the cause is not slow by itself, adds the deltas that it needs to be. */
  void findPartners() {
    Set<Delta> own = cause;
    List<Delta> others =
        suspects.ordered(answers.all()).stream().filter(delta -> !own.contains(delta)).toList();
    if (others.isEmpty() || !answers.all().containsAll(own)) {
      return;
    }
    run(
        () -> {
          // A trial that keeps only the cause and these others, and is still slow.
          Function<Set<Delta>, Recovery> isSlowWith =
              kept ->
                  switch (measure(
                      Sets.difference(ImmutableSet.copyOf(others), kept).immutableCopy(),
                      others.size())) {
                    case NONE, SOME -> Recovery.ALL;
                    case ALL -> Recovery.NONE;
                    case UNKNOWN -> Recovery.UNKNOWN;
                  };
          if (isSlowWith.apply(Set.of()) == Recovery.NONE) {
            DeltaDebugger partners = new DeltaDebugger(others, isSlowWith);
            Set<Delta> both = Sets.union(own, partners.smallest(List.of())).immutableCopy();
            if (both.size() <= MOST_DELTAS
                && !partners.isHeldTogether()
                && both.stream().noneMatch(delta -> delta.kind() == Delta.Kind.COMPILER)) {
              prove(
                  both,
                  " They are slow only together, so undoing "
                      + ProofText.names(own)
                      + " is enough.");
            }
          }
        });
  }

  private void run(Runnable step) {
    trials.resume();
    try {
      step.run();
    } catch (TrialRunner.OutOfTime e) {
      giveUp("the budget ran out");
    } catch (Cancelled e) {
      giveUp("interrupted");
    } catch (BenchlineException e) {
      giveUp(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    } finally {
      trials.pause();
    }
  }

  private Recovery measure(Set<Delta> undone, int left) {
    Recovery found = trials.measure(undone);
    int more =
        2
            + (undone.stream().anyMatch(delta -> delta.kind() == Delta.Kind.PASS)
                ? left
                : IntMath.log2(Math.max(1, left), RoundingMode.CEILING));
    int now = found == Recovery.ALL ? Math.min(left, undone.size()) : left;
    progress.note(
        String.format(
            Locale.ROOT,
            "Trial %d of %s: undoing %s %s; %s left, about %d s to go",
            trials.builds(),
            row.series().label(),
            undone.size() > 2 ? undone.size() + " parts" : ProofText.names(undone),
            trials.latest(),
            Words.count(now, "part"),
            trials.timeFor(now == 1 ? 2 : more).toSeconds()));
    return found;
  }

  @CanIgnoreReturnValue
  private boolean prove(Set<Delta> found, String remark) {
    progress.note("Confirming " + ProofText.names(found) + " on fresh pairs");
    List<Delta> deltas =
        found.stream()
            .sorted(comparing(Delta::kind).thenComparing(Delta::name).thenComparing(Delta::line))
            .toList();
    Optional<TrialRunner.Confirmed> confirmed = trials.confirm(found);
    confirmed.ifPresent(
        share -> {
          inquiry =
              new Inquiry(
                  answers.proved(deltas, share, remark),
                  Optional.of(ProofText.proof(deltas, share, experiment.patch(found))),
                  0);
          cause = found;
        });
    return confirmed.isPresent();
  }

  /** Keeps a finished proof even if a later trial fails. */
  private void giveUp(String reason) {
    inquiry =
        cause.isEmpty()
            ? new Inquiry(answers.unproved(reason, search.left()), Optional.empty(), 0)
            : inquiry;
  }
}
