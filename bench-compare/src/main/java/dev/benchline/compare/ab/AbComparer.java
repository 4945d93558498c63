package dev.benchline.compare.ab;

import static java.util.Comparator.comparing;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.Matchup;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Coverage;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Gives a verdict on everything that two built sides have. */
public final class AbComparer {
  private final AbOptions options;
  private final Progress progress;
  private final Ticker ticker;

  public AbComparer(AbOptions options, Progress progress) {
    this(options, progress, Ticker.systemTicker());
  }

  AbComparer(AbOptions options, Progress progress, Ticker ticker) {
    this.options = options;
    this.progress = progress;
    this.ticker = ticker;
  }

  /** If the budget runs out or the job is cancelled, what is undecided comes back inconclusive. */
  public AbResult compare(Sides sides) {
    List<Contest> contests =
        sides.matchups().stream().map(matchup -> new Contest(matchup, options)).toList();
    Stopwatch watch = Stopwatch.createStarted(ticker);
    Duration budget = options.budget;
    BooleanSupplier outOfTime = () -> budget != null && watch.elapsed().compareTo(budget) >= 0;
    CompletableFuture<Void> alarm = new CompletableFuture<>();
    if (budget != null) {
      // One call may take longer than the whole budget.
      alarm =
          CompletableFuture.runAsync(
              sides::abort,
              CompletableFuture.delayedExecutor(budget.toNanos(), TimeUnit.NANOSECONDS));
    }
    progress.begin("Comparing", contests.size());
    try {
      takeTurns(contests, outOfTime);
    } catch (Cancelled e) {
      progress.detail("stopped");
    } finally {
      alarm.cancel(false);
      progress.end();
    }
    return result(sides, contests, outOfTime.getAsBoolean() ? "the budget ran out" : "interrupted");
  }

  /** Whichever has had the least time goes next, so that a budget is shared fairly. */
  private void takeTurns(List<Contest> contests, BooleanSupplier outOfTime) {
    Queue<Contest> waiting =
        new PriorityQueue<>(comparing(Contest::spent).thenComparing(Contest::series));
    waiting.addAll(contests);
    while (!waiting.isEmpty() && !outOfTime.getAsBoolean()) {
      Contest contest = waiting.remove();
      progress.working(contest.series().label(), contest.interimNanos());
      contest.step(ticker);
      if (contest.isOver()) {
        progress.finished(
            contest.series().label(),
            contest.resultDifference().isPresent()
                ? "the result differs"
                : contest.timing("").verdict().toString(),
            Double.NaN);
      } else {
        waiting.add(contest);
      }
    }
  }

  private AbResult result(Sides sides, List<Contest> contests, String stop) {
    List<Comparison> rows = new ArrayList<>();
    Map<Series, AbResult.Trail> trails = new HashMap<>();
    List<String> warnings = new ArrayList<>(sides.head().warnings());
    for (Contest contest : contests) {
      Comparison timing = contest.timing(stop);
      rows.add(timing);
      trails.put(timing.series(), contest.trail());
      contest
          .warnings()
          .forEach(warning -> warnings.add(contest.series().label() + ": " + warning));
    }
    Side base = side(options.baseLabel, sides.base(), contests, Matchup.Check::base);
    Side head = side(options.headLabel, sides.head(), contests, Matchup.Check::head);
    new Comparer(options.thresholds, Map.of())
        .compare(base, head).rows().stream()
            .filter(row -> row.base() != null && row.head() != null)
            .forEach(rows::add);
    List<Comparison> differences =
        contests.stream().flatMap(contest -> contest.resultDifference().stream()).toList();
    rows.replaceAll(row -> withoutGain(row, differences));
    rows.addAll(differences);
    // What one shard lacks, another may have.
    boolean whole = !Coverage.isSharded(sides.head());
    warnings.addAll(whole ? options.thresholds.unused(rows) : List.of());
    long tooShort = contests.stream().filter(Contest::isTooShortForTheClock).count();
    if (tooShort > 0) {
      warnings.add(
          "the calls of "
              + tooShort
              + " of the timings are too short for the clock to show a change of 1%; give them more work");
    }
    long undecided = contests.stream().filter(contest -> !contest.isOver()).count();
    if (undecided > 0) {
      warnings.add(stop + " with " + undecided + " of " + contests.size() + " timings undecided");
    }
    boolean noBase =
        whole && rows.stream().allMatch(row -> row.base() == null || row.head() == null);
    boolean baseFailed =
        rows.stream().anyMatch(row -> row.verdict() == Verdict.FAILED && !row.headFailed());
    Comparisons comparisons =
        new Comparisons(
            bare(base), bare(head), rows, undecided > 0 || noBase || baseFailed, warnings);
    return new AbResult(sides.head().id(), comparisons, trails);
  }

  /**
   * Code that gives another result has not become better in any figure. A program's size is of all
   * its datasets.
   */
  private static Comparison withoutGain(Comparison row, List<Comparison> differences) {
    Series series = row.series();
    boolean isTainted =
        row.verdict() == Verdict.IMPROVED
            && differences.stream()
                .map(Comparison::series)
                .anyMatch(
                    wrong ->
                        wrong.label().equals(series.label())
                            || (series.dataset().isEmpty()
                                && wrong.program().equals(series.benchmark())));
    return !isTainted
        ? row
        : new Comparison(
                row.base(),
                row.head(),
                Verdict.INCONCLUSIVE,
                row.confirmed(),
                row.change(),
                row.rule(),
                row.caveats())
            .withCaveats(
                series.isTime() ? List.of() : List.of("the result differs, so no gain counts"));
  }

  private static Side side(
      String label,
      Run built,
      List<Contest> contests,
      Function<Matchup.Check, List<Measurement>> side) {
    Run.Builder run = built.toBuilder();
    contests.forEach(contest -> contest.otherMetrics(side).forEach(run::add));
    return new Side(label, run.build());
  }

  /** The rows hold the measurements. */
  private static Side bare(Side side) {
    return new Side(side.label(), side.run().toBuilder().measurements(List.of()).build());
  }
}
