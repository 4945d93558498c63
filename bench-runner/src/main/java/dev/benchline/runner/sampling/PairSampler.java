package dev.benchline.runner.sampling;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.pair.StoppingRule;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.build.JobContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pairs of one benchmark on two sides. A round starts each side afresh and gives one pair to
 * each of its timings that is undecided, so the pairs of one timing are independent.
 */
final class PairSampler {
  private final @Nullable Benchmark base;
  private final @Nullable Benchmark head;
  private final JobContext job;
  private final List<Timing> timings = new ArrayList<>();
  private boolean together = true;
  private boolean hasMeasured;

  /** What each side gave for one timing in one round. */
  private record Round(
      boolean baseFirst, boolean alternating, List<Measurement> base, List<Measurement> head) {}

  PairSampler(@Nullable Benchmark base, @Nullable Benchmark head, JobContext job) {
    this.base = base;
    this.head = head;
    this.job = job;
  }

  /** Either side may lack the timing. */
  PairedBenchmark add(@Nullable Series onBase, @Nullable Series onHead) {
    Timing timing = new Timing(onBase, onHead);
    timings.add(timing);
    return timing;
  }

  /** Runs each side alone. Where they run the same, one run speaks for both unless it fails. */
  private void checkAll() {
    boolean identical = base != null && head != null && head.runsTheSameAs(base);
    List<Result> after = identical ? runAlone(head, timing -> timing.onHead) : List.of();
    boolean speaksForBoth = identical && after.stream().allMatch(Result::succeeded);
    List<Result> before = speaksForBoth ? after : runAlone(base, timing -> timing.onBase);
    after = identical ? after : runAlone(head, timing -> timing.onHead);
    for (int i = 0; i < timings.size(); i++) {
      try (Result ofBase = before.get(i);
          Result ofHead = after.get(i)) {
        Timing timing = timings.get(i);
        timing.singleThreaded = ofBase.singleThreaded() && ofHead.singleThreaded();
        timing.check = new PairCheck(base, head, job).of(ofBase, ofHead, speaksForBoth);
      }
    }
  }

  /** A result for each timing. */
  private List<Result> runAlone(
      @Nullable Benchmark side, Function<Timing, @Nullable Series> named) {
    if (side == null) {
      return Collections.nCopies(timings.size(), Result.ABSENT);
    }
    List<Result> results = new ArrayList<>();
    try (Sampler sampler = Sampler.of(List.of(side), Placement.WATCHED, job)) {
      for (Timing timing : timings) {
        Series own = named.apply(timing);
        results.add(
            own == null ? Result.ABSENT : sampler.sampleOnce(sampler.lane(0, List.of(own))));
      }
    }
    return results;
  }

  private void measureRound() {
    List<Timing> undecided = timings.stream().filter(Timing::wantsAPair).toList();
    boolean singleThreaded = undecided.stream().allMatch(timing -> timing.singleThreaded);
    try (Sampler sampler =
        Sampler.ofPair(requireNonNull(base), requireNonNull(head), singleThreaded, job)) {
      undecided.forEach(timing -> timing.ready = measure(timing, sampler));
    }
  }

  private Round measure(Timing timing, Sampler sampler) {
    Lane before = sampler.lane(0, List.of(requireNonNull(timing.onBase)));
    Lane after = sampler.lane(1, List.of(requireNonNull(timing.onHead)));
    List<Lane> ordered = sampler.ordered(List.of(before, after));
    Map<Lane, List<Measurement>> taken = new HashMap<>();
    for (List<Lane> atOnce : Lists.partition(ordered, together ? 2 : 1)) {
      sampler.warmUp(atOnce);
      sampler.takeTurns(atOnce, TurnRule.alternating(after.plan()));
      atOnce.forEach(lane -> taken.put(lane, lane.unchecked()));
      if (!together) {
        atOnce.get(0).instance().close();
      }
    }
    return new Round(
        ordered.get(0).equals(before),
        together && (after.benchmark().keepsItsProcess() || after.turns() > 1),
        requireNonNull(taken.get(before)),
        requireNonNull(taken.get(after)));
  }

  private final class Timing implements PairedBenchmark {
    private final @Nullable Series onBase;
    private final @Nullable Series onHead;
    private @Nullable Check check;
    private @Nullable Round ready;
    private boolean singleThreaded;
    private boolean begun;
    private boolean finished;

    Timing(@Nullable Series onBase, @Nullable Series onHead) {
      this.onBase = onBase;
      this.onHead = onHead;
    }

    private Benchmark either() {
      return requireNonNull(onHead == null ? base : head);
    }

    private boolean wantsAPair() {
      return begun && !finished && ready == null;
    }

    @Override
    public Series series() {
      return requireNonNull(onHead == null ? onBase : onHead);
    }

    @Override
    public List<String> selection() {
      return either().selection(series());
    }

    @Override
    public Check check() {
      if (check == null) {
        checkAll();
      }
      begun = true;
      finished = false;
      return requireNonNull(check);
    }

    @Override
    public boolean hasSampleReady() {
      return ready != null || (check != null && !begun);
    }

    @Override
    public void sample(StoppingRule<PairedSample> rule) throws SideFailed {
      Stopwatch watch = Stopwatch.createStarted(job.machineLock().ticker());
      PairedSample sample;
      do {
        sample = next();
      } while (!rule.isDoneAfter(sample, watch.elapsed()));
    }

    private PairedSample next() throws SideFailed {
      try {
        PairedSample sample = takeRound();
        hasMeasured = true;
        return sample;
      } catch (SideFailed failure) {
        // Each side has just run alone. If the very first pair fails, they do not fit together.
        if (hasMeasured
            || !together
            || !either().keepsItsProcess()
            || failure.outcome().cause() == Outcome.Cause.TIMEOUT) {
          throw failure;
        }
        together = false;
        job.progress()
            .note(
                series().label()
                    + ": the sides cannot run together, so whole processes take turns ("
                    + failure.outcome().message().lines().findFirst().orElse("")
                    + ")");
        return next();
      }
    }

    private PairedSample takeRound() throws SideFailed {
      if (ready == null) {
        measureRound();
      }
      Round round = requireNonNull(ready);
      ready = null;
      requireNoFailure(true, round.base);
      requireNoFailure(false, round.head);
      return PairedSample.of(
          new Pair(
              round.baseFirst,
              round.alternating,
              round.base.get(0).samples().orElseThrow(),
              round.head.get(0).samples().orElseThrow()),
          round.base,
          round.head);
    }

    /** A side has no sample at all if the other failed first. */
    private static void requireNoFailure(boolean isBase, List<Measurement> side) throws SideFailed {
      if (!side.isEmpty() && side.get(0).samples().isEmpty()) {
        throw new SideFailed(
            isBase,
            side.get(0)
                .failure()
                .orElse(new Outcome.Failed(Outcome.Cause.ERROR, "a later process skipped it")));
      }
    }

    @Override
    public List<String> notes() {
      return Stream.of(base, head)
          .flatMap(side -> side == null ? Stream.empty() : side.notes().stream())
          .distinct()
          .toList();
    }

    @Override
    public void finish() {
      finished = true;
    }

    @Override
    public boolean averagesLoop() {
      return either().averagesLoop();
    }

    @Override
    public double timedOutNanos() {
      return either().timedOutNanos();
    }

    @Override
    public Optional<SideInspector.Both> inspectors() {
      return base == null || head == null || onBase == null || onHead == null
          ? Optional.empty()
          : base.inspector(onBase, "base")
              .flatMap(
                  before ->
                      requireNonNull(head)
                          .inspector(requireNonNull(onHead), "new")
                          .map(after -> new SideInspector.Both(before, after)));
    }
  }
}
