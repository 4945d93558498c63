package dev.benchline.runner.sampling;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Executor;
import dev.benchline.core.MachineFault;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.pair.StoppingRule;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.build.JobContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pairs of one benchmark on two sides. A round starts each side afresh and gives one pair to
 * each of its timings that is undecided, so the pairs of one timing are independent.
 */
final class PairSampler {
  /** A timing that takes longer, and many times as long as the one in need, sits a round out. */
  private static final Duration SLOW = Duration.ofSeconds(1);

  private static final int MANY_TIMES = 4;
  private static final int MOST_ROUNDS_ON_ANOTHER_CLOCK = 5;

  private final @Nullable Benchmark base;
  private final @Nullable Benchmark head;
  private final JobContext job;
  private final List<Timing> timings = new ArrayList<>();
  private final Supplier<Rounds> rounds;
  private @Nullable RandomOrder latestOrder;

  PairSampler(@Nullable Benchmark base, @Nullable Benchmark head, JobContext job) {
    this.base = base;
    this.head = head;
    this.job = job;
    this.rounds =
        Suppliers.memoize(() -> new Rounds(requireNonNull(base), requireNonNull(head), job));
  }

  /** Either side may lack the timing. */
  PairedBenchmark add(@Nullable Series onBase, @Nullable Series onHead) {
    Timing timing = new Timing(onBase, onHead);
    timings.add(timing);
    return timing;
  }

  /**
   * Runs each side alone. Where they run the same, one run speaks for both unless it fails. A
   * timing that outlasts the limit is left unchecked.
   */
  private void check(List<Timing> wanted, @Nullable Duration limit) {
    boolean identical = base != null && head != null && head.runsTheSameAs(base);
    Map<Timing, Result> after =
        identical ? runAlone(head, wanted, timing -> timing.onHead, limit) : Map.of();
    boolean speaksForBoth = identical && after.values().stream().allMatch(Result::succeeded);
    Map<Timing, Result> before =
        speaksForBoth
            ? after
            : runAlone(base, identical ? after.keySet() : wanted, timing -> timing.onBase, limit);
    after = identical ? after : runAlone(head, before.keySet(), timing -> timing.onHead, limit);
    for (Timing timing : wanted) {
      try (Result ofBase = before.get(timing);
          Result ofHead = after.get(timing)) {
        timing.wasPutOff = ofBase == null || ofHead == null;
        if (ofBase != null && ofHead != null) {
          timing.singleThreaded = ofBase.singleThreaded() && ofHead.singleThreaded();
          timing.check = new PairCheck(base, head, job).of(ofBase, ofHead, speaksForBoth);
        }
      }
    }
  }

  /** A result for each timing that ended within the limit. */
  private Map<Timing, Result> runAlone(
      @Nullable Benchmark side,
      Collection<Timing> wanted,
      Function<Timing, @Nullable Series> named,
      @Nullable Duration limit) {
    Map<Timing, Result> results = new LinkedHashMap<>();
    Deque<Timing> left = new ArrayDeque<>();
    for (Timing timing : wanted) {
      if (side == null || named.apply(timing) == null) {
        results.put(timing, Result.ABSENT);
      } else {
        left.add(timing);
      }
    }
    while (side != null && !left.isEmpty()) {
      Stopwatch watch = Stopwatch.createStarted(job.executor().ticker());
      try (Sampler sampler = Sampler.of(List.of(side), Placement.WATCHED, job)) {
        while (!left.isEmpty()) {
          Timing timing = left.remove();
          Lane lane = sampler.lane(0, List.of(requireNonNull(named.apply(timing))));
          watch.reset().start();
          try (Executor.Alarm alarm = limit == null ? null : job.processes().stopAfter(limit)) {
            results.put(timing, sampler.sampleOnce(lane));
          }
          timing.cost = Comparators.max(timing.cost, lane.spent());
        }
      } catch (Cancelled stopped) {
        if (limit == null || watch.elapsed().compareTo(limit) < 0) {
          throw stopped;
        }
      }
    }
    return results;
  }

  private void measurePairs(Timing inNeed) {
    Duration most = Comparators.max(SLOW, inNeed.cost.multipliedBy(MANY_TIMES));
    List<Timing> undecided =
        timings.stream()
            .filter(timing -> timing.wantsAPair() && timing.cost.compareTo(most) <= 0)
            .toList();
    ListMultimap<Rounds.Names, Round> measured =
        rounds
            .get()
            .pairs(
                Lists.transform(undecided, Timing::names),
                undecided.stream().allMatch(timing -> timing.singleThreaded));
    undecided.forEach(timing -> timing.ready.addAll(measured.get(timing.names())));
  }

  private final class Timing implements PairedBenchmark {
    private final @Nullable Series onBase;
    private final @Nullable Series onHead;
    private final Deque<Round> ready = new ArrayDeque<>();
    private @Nullable Check check;
    private @Nullable RandomOrder order;

    /** What its check took on the slower side. */
    private Duration cost = Duration.ZERO;

    private boolean wasPutOff;
    private boolean singleThreaded;
    private boolean hasMeasured;
    private boolean begun;
    private boolean finished;

    Timing(@Nullable Series onBase, @Nullable Series onHead) {
      this.onBase = onBase;
      this.onHead = onHead;
    }

    private Benchmark either() {
      return requireNonNull(onHead == null ? base : head);
    }

    private Rounds.Names names() {
      return new Rounds.Names(requireNonNull(onBase), requireNonNull(onHead));
    }

    private boolean wantsAPair() {
      return begun && !finished && order == null && ready.isEmpty();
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
      return checked(null).orElseThrow();
    }

    @Override
    public Optional<Check> checkWithin(Duration limit) {
      return checked(limit);
    }

    private Optional<Check> checked(@Nullable Duration limit) {
      if (check == null && (limit == null || !wasPutOff)) {
        PairSampler.this.check(
            timings.stream()
                .filter(
                    timing -> timing.check == null && (timing.equals(this) || !timing.wasPutOff))
                .toList(),
            limit);
      }
      begun = check != null;
      finished = false;
      return Optional.ofNullable(check);
    }

    @Override
    public boolean hasSampleReady() {
      return order != null
          ? order.hasRound(names())
          : !ready.isEmpty() || (check != null && !begun);
    }

    @Override
    public boolean sampleInRandomOrder(int runs) {
      if (latestOrder == null || latestOrder.hasBegun()) {
        latestOrder = new RandomOrder(runs, rounds.get(), job.executor().random());
      }
      order = latestOrder;
      order.add(names(), singleThreaded);
      return true;
    }

    @Override
    public void sampleInPairs() {
      if (order != null) {
        order.remove(names());
        order = null;
      }
    }

    @Override
    public void sample(StoppingRule<PairedSample> rule) throws SideFailed {
      Stopwatch watch = Stopwatch.createStarted(job.machineLock().ticker());
      PairedSample sample;
      do {
        sample = next();
      } while (!rule.isDoneAfter(sample, watch.elapsed()));
    }

    /** A device may give no record of a call now and then. Such a round is made again. */
    private PairedSample next() throws SideFailed {
      Check checked = requireNonNull(check);
      for (int tries = 0; tries < MOST_ROUNDS_ON_ANOTHER_CLOCK; tries++) {
        Optional<Round> round =
            nextRound().on(checked.base().get(0).clock(), checked.head().get(0).clock());
        if (round.isPresent()) {
          return round.get().asSample().withOrder(order != null);
        }
        sampleInPairs();
      }
      throw new MachineFault(
          "the device gave the time of " + series().label() + " at first, and then no more");
    }

    private Round nextRound() throws SideFailed {
      if (order == null && ready.isEmpty()) {
        measurePairs(this);
      }
      Round round = order == null ? ready.remove() : order.nextRound(names());
      try {
        round.requireNoFailure();
        hasMeasured |= order == null;
        return round;
      } catch (SideFailed failure) {
        // Each side has run alone. If they fail at once in company, they do not fit together.
        int company = order == null ? rounds.get().processesAtOnce() : rounds.get().runsAtOnce();
        if (company == 1
            || (hasMeasured && company == 2)
            || !(either().keepsItsProcess() || either().isSlowToStart())
            || failure.outcome().cause() == Outcome.Cause.TIMEOUT
            || !rounds.get().startFewer()) {
          throw failure;
        } else if (rounds.get().processesAtOnce() == 1) {
          job.progress()
              .note(
                  series().label()
                      + ": the sides cannot run together, so whole processes take turns ("
                      + failure.outcome().message().lines().findFirst().orElse("")
                      + ")");
        }
        sampleInPairs();
        ready.clear();
        return nextRound();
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
      sampleInPairs();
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
