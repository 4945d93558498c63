package dev.benchline.runner.benchmark.framework;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.benchline.core.pair.ProbeOnly;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Instance;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.benchmark.Turns;
import dev.benchline.runner.benchmark.server.Forks;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Pace;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.probe.ProfilingProbe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One benchmark of a harness, or all those of a set that share their process. */
final class FrameworkBenchmark implements Benchmark {
  private static final Duration ENOUGH_TURNS = Duration.ofMillis(60);

  private final HarnessBuild build;
  private final BenchmarkSet set;

  /** As the set lists them, by the labels under which they are recorded. */
  private final Map<String, Series> listed = new LinkedHashMap<>();

  private final List<Series> timings = new ArrayList<>();
  private final Map<String, Pace> paces = new HashMap<>();

  /** {@code recorded} gives the series of each benchmark, which no other set has. */
  FrameworkBenchmark(
      HarnessBuild build, BenchmarkSet set, List<Series> names, UnaryOperator<Series> recorded) {
    this.build = build;
    this.set = set;
    for (Series own : names) {
      Series timing = build.named(recorded.apply(own));
      if (listed.putIfAbsent(timing.label(), own) == null) {
        timings.add(timing);
      }
    }
  }

  @Override
  public List<String> id() {
    return set.sharesProcess()
        ? List.of(set.name())
        : List.of(Iterables.getOnlyElement(listed.keySet()), "", "");
  }

  @Override
  public String selector() {
    return build.name();
  }

  @Override
  public boolean isPartOf(String name) {
    return name.equals(build.name())
        || name.equals(set.name())
        || name.equals(set.part())
        || timings.stream().anyMatch(timing -> isInPart(timing, name));
  }

  @Override
  public boolean isInPart(Series timing, String name) {
    return set.isInPart(own(timing), name);
  }

  @Override
  public List<String> notes() {
    return set.notes();
  }

  @Override
  public List<Series> timings() {
    return List.copyOf(timings);
  }

  @Override
  public List<String> selection(Series timing) {
    return List.of("--filter", SourceSearch.exactly(timing.benchmark()));
  }

  @Override
  public Instance open(Placement placement, Benchmark partner) {
    return new Rounds(placement, partner instanceof FrameworkBenchmark other ? other : this);
  }

  @Override
  public boolean runsTheSameAs(Benchmark other) {
    return other instanceof FrameworkBenchmark framework && build.isMadeLike(framework.build);
  }

  @Override
  public boolean isSlowToStart() {
    return set.sharesProcess();
  }

  @Override
  public boolean averagesLoop() {
    return true;
  }

  @Override
  public Optional<SideInspector> inspector(Series timing, String side) {
    if (!paces.containsKey(timing.label())) {
      try (Instance once = open(Placement.ANYWHERE, this)) {
        var unused = once.sample(timing);
      }
    }
    return Optional.ofNullable(paces.get(timing.label()))
        .map(pace -> new FrameworkTarget(build, set, own(timing), pace.iterationNanos()))
        .map(target -> new ProbeOnly(new ProfilingProbe(target, build.job())));
  }

  @Override
  public Variant variant() {
    return build.variant();
  }

  private Series own(Series timing) {
    return requireNonNull(listed.get(timing.label()));
  }

  /** A round lasts until a benchmark has had all the turns that one process may give it. */
  private final class Rounds implements Instance {
    private final Placement placement;
    private final FrameworkBenchmark partner;
    private final int turnsPerRound;
    private final Multiset<String> taken = HashMultiset.create();
    private HarnessRound round;

    Rounds(Placement placement, FrameworkBenchmark partner) {
      this.placement = placement;
      this.partner = partner;
      this.turnsPerRound = partner.equals(FrameworkBenchmark.this) ? 1 : set.turns();
      this.round = newRound();
    }

    /** With a parent each, the sides would differ in the same way in every pair. */
    private HarnessRound newRound() {
      HarnessRound fresh = build.round(placement);
      Optional<Command> parent = set.server().flatMap(Forks::parentOf);
      if (!partner.equals(FrameworkBenchmark.this)
          && parent.isPresent()
          && parent.equals(partner.set.server().flatMap(Forks::parentOf))) {
        fresh.shareParent();
      }
      return fresh;
    }

    @Override
    public void start() {
      try {
        set.open(round);
        Optional<Pace> pace = timings.size() == 1 ? agreedPace(timings.get(0)) : Optional.empty();
        if (pace.isPresent()) {
          set.warmUp(pace.get(), round);
        }
      } catch (BenchmarkFailure e) {
        // So will the first sample, which reports it.
      }
    }

    @Override
    public Turns turns(Series timing) {
      OptionalInt exactly = agreedPace(timing).map(set::turnsAt).orElse(OptionalInt.empty());
      return exactly.isPresent()
          ? Turns.of(0, Math.min(exactly.getAsInt(), turnsPerRound))
          : new Turns(0, turnsPerRound, ENOUGH_TURNS);
    }

    /** Empty until a side has found its own. */
    private Optional<Pace> agreedPace(Series timing) {
      List<Pace> known =
          Stream.of(paces, partner.paces)
              .flatMap(side -> Stream.ofNullable(side.get(timing.label())))
              .toList();
      return known.stream().findFirst().map(own -> own.beside(known.get(known.size() - 1)));
    }

    @Override
    public List<Measurement> sample(Series timing) {
      if (taken.add(timing.label(), 1) == turnsPerRound) {
        round.close();
        round = newRound();
        taken.clear();
        taken.add(timing.label());
      }
      return Attempt.of(() -> measure(timing))
          .orElse(failure -> List.of(build.failure(timing, failure)));
    }

    private List<Measurement> measure(Series timing) throws BenchmarkFailure {
      Optional<Pace> known = agreedPace(timing);
      Pace pace = known.isPresent() ? known.get() : set.pace(own(timing), round);
      List<Measurement> read =
          set.sample(own(timing), pace, round).stream()
              .sorted(comparing(one -> !one.series().isTime()))
              .toList();
      if (read.isEmpty() || !read.get(0).series().isTime()) {
        throw new BenchmarkFailure(Outcome.Cause.ERROR, "it ran, and gave no time");
      } else if (known.isEmpty() && read.get(0).best().isPresent()) {
        paces.put(timing.label(), pace.withIterationNanos(ShortLoops.best(read)));
      }
      OptionalDouble waited =
          partner.equals(FrameworkBenchmark.this)
              ? OptionalDouble.empty()
              : LoopWaits.of(read, pace, round.latestProcess());
      return Stream.concat(
              read.stream().filter(one -> !LoopWaits.isWait(one)),
              waited.stream()
                  .mapToObj(
                      nanos ->
                          BenchmarkSet.timing(timing.withMetric(Series.PROCESSOR_WAIT), nanos)))
          .map(
              one ->
                  new Measurement(
                      timing.withMetric(one.series().metric()),
                      build.machine(),
                      one.unit(),
                      one.best().isPresent()
                          ? new Outcome.Measured(Samples.of(one.best().getAsDouble()))
                          : one.outcome(),
                      one.details()))
          .toList();
    }

    @Override
    public Result result(List<Measurement> sampled) {
      return new Result(sampled, !round.wasParallel(), List.of())
          .withTiming(timing -> timing.withNotes(set.notes()));
    }

    @Override
    public void close() {
      round.close();
    }
  }
}
