package dev.benchline.runner.pair;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.pair.ProbeOnly;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.command.HarnessBuild;
import dev.benchline.runner.command.HarnessRound;
import dev.benchline.runner.command.Launcher;
import dev.benchline.runner.command.TreeDifference;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The pairs of the benchmarks that share their processes, which is often one benchmark. A round
 * starts each side afresh and gives one pair to each benchmark that is undecided, so the pairs of
 * one benchmark are independent.
 */
final class HarnessRounds {
  private static final double LONGEST_LOOP_NANOS = 1e9;
  private static final Duration ENOUGH_TURNS = Duration.ofMillis(60);

  private final HarnessBuild base;
  private final HarnessBuild head;
  private final Supplier<Optional<TreeDifference>> difference;
  private final RandomGenerator random;
  private final List<Member> members = new ArrayList<>();
  private boolean checked;
  private boolean identical;

  HarnessRounds(
      HarnessBuild base,
      HarnessBuild head,
      Supplier<Optional<TreeDifference>> difference,
      RandomGenerator random) {
    this.base = base;
    this.head = head;
    this.difference = difference;
    this.random = random;
  }

  /** Either side may lack the benchmark. */
  PairedBenchmark add(HarnessBuild.@Nullable Listed before, HarnessBuild.@Nullable Listed after) {
    Member member = new Member(new Part(base, before), new Part(head, after));
    members.add(member);
    return member;
  }

  private void checkAll() {
    Runnable onHead = () -> check(head, member -> member.after);
    difference.get().ifPresentOrElse(files -> identical = files.isUnseenBy(onHead), onHead);
    if (identical
        && members.stream()
            .allMatch(member -> member.before.listed != null && member.after.ran())) {
      members.forEach(member -> member.before.assumeSameAs(member.after));
    } else {
      check(base, member -> member.before);
    }
    checked = true;
  }

  private void check(HarnessBuild side, Function<Member, Part> part) {
    List<Part> parts = members.stream().map(part).filter(one -> one.listed != null).toList();
    if (!parts.isEmpty()) {
      try (HarnessRound round = side.round(Launcher.Placement.WATCHED)) {
        parts.forEach(one -> one.check(round));
      }
    }
  }

  private void measureRound() {
    List<Member> undecided =
        members.stream().filter(member -> member.wantsPairs() && member.ready.isEmpty()).toList();
    Launcher.Placement placement =
        Launcher.Placement.forPair(
            undecided.stream().noneMatch(member -> member.before.parallel || member.after.parallel),
            random);
    try (HarnessRound ofBase = base.round(placement);
        HarnessRound ofHead = head.round(placement)) {
      Member first = undecided.get(0);
      if (first.after.listed().set().sharesProcess()) {
        // Which side starts on which thread is left to a coin, like all else that could favour one.
        List<Runnable> starts =
            List.of(() -> first.before.open(ofBase), () -> first.after.open(ofHead));
        (random.nextBoolean() ? starts : Lists.reverse(starts))
            .parallelStream().forEach(Runnable::run);
      }
      undecided.forEach(member -> member.ready.add(member.takeTurns(ofBase, ofHead)));
    }
  }

  /** The samples of one pair, a list of metrics for each turn. */
  private record Taken(
      boolean baseFirst, List<List<Measurement>> base, List<List<Measurement>> head) {}

  /** One benchmark on one side. */
  private static final class Part {
    private final HarnessBuild side;
    private final HarnessBuild.@Nullable Listed listed;
    private List<Measurement> alone = List.of();
    private long iterations = 1;
    private boolean parallel;

    Part(HarnessBuild side, HarnessBuild.@Nullable Listed listed) {
      this.side = side;
      this.listed = listed;
    }

    HarnessBuild.Listed listed() {
      return requireNonNull(listed);
    }

    void check(HarnessRound round) {
      alone =
          Attempt.of(
                  () -> {
                    iterations = listed().set().calibrate(listed().series(), round);
                    return sample(iterations, round);
                  })
              .orElse(failure -> List.of(side.failure(listed().series(), failure)));
      parallel = round.wasParallel();
    }

    void assumeSameAs(Part other) {
      alone = other.alone;
      iterations = other.iterations;
      parallel = other.parallel;
    }

    /** Should it fail, so will the sample, which reports that. */
    void open(Round round) {
      Attempt.of(
          () -> {
            listed().set().open(round);
            return round;
          });
    }

    List<Measurement> sample(long count, Round round) {
      return side.sample(listed(), count, round);
    }

    Probe probe() {
      return side.probe(listed(), ShortLoops.best(alone));
    }

    boolean ran() {
      return !alone.isEmpty() && alone.get(0).median().isPresent();
    }
  }

  private final class Member implements PairedBenchmark {
    private final Part before;
    private final Part after;
    private final Queue<Taken> ready = new ArrayDeque<>();
    private boolean asked;
    private boolean finished;

    Member(Part before, Part after) {
      this.before = before;
      this.after = after;
    }

    boolean wantsPairs() {
      return asked && !finished;
    }

    /** A side that needs long loops to show all its work must get them. */
    long iterations() {
      double slower = Math.max(ShortLoops.best(before.alone), ShortLoops.best(after.alone));
      return (long)
          Doubles.constrainToRange(
              LONGEST_LOOP_NANOS / slower,
              (double) Math.min(before.iterations, after.iterations),
              (double) Math.max(before.iterations, after.iterations));
    }

    Taken takeTurns(Round ofBase, Round ofHead) {
      Taken taken = new Taken(random.nextBoolean(), new ArrayList<>(), new ArrayList<>());
      List<Runnable> turn =
          List.of(
              () -> taken.base.add(before.sample(iterations(), ofBase)),
              () -> taken.head.add(after.sample(iterations(), ofHead)));
      Stopwatch watch = Stopwatch.createStarted();
      do {
        (taken.baseFirst ? turn : Lists.reverse(turn)).forEach(Runnable::run);
      } while (taken.head.size() < after.listed().set().turns()
          && watch.elapsed().compareTo(ENOUGH_TURNS) < 0);
      return taken;
    }

    private Part either() {
      return after.listed == null ? before : after;
    }

    @Override
    public Series series() {
      return either().side.named(either().listed().series());
    }

    @Override
    public List<String> selection() {
      return List.of("--filter", SourceSearch.exactly(series().benchmark()));
    }

    @Override
    public Check check() {
      if (!checked) {
        checkAll();
      }
      asked = true;
      List<Measurement> ofBase =
          before.listed != null
              ? before.alone
              : base
                  .failureOf(after.listed().set().name())
                  .map(failure -> base.failure(series(), failure))
                  .stream()
                  .toList();
      return new Check(ofBase, after.alone, identical && before.ran() && after.ran(), List.of());
    }

    @Override
    public boolean hasSampleReady() {
      return !ready.isEmpty() || (checked && !asked);
    }

    @Override
    public PairedSample nextSample() throws SideFailed {
      if (ready.isEmpty()) {
        measureRound();
      }
      Taken taken = ready.remove();
      return PairedSample.of(
          new Pair(
              taken.baseFirst,
              taken.head.size() > 1,
              timings(true, taken.base),
              timings(false, taken.head)),
          taken.base.get(0),
          taken.head.get(0));
    }

    private static Samples timings(boolean isBase, List<List<Measurement>> turns)
        throws SideFailed {
      double[] nanos = new double[turns.size()];
      for (int i = 0; i < nanos.length; i++) {
        Measurement timing = turns.get(i).get(0);
        nanos[i] =
            timing
                .median()
                .orElseThrow(
                    () ->
                        new SideFailed(
                            isBase,
                            timing
                                .failure()
                                .orElse(
                                    new Outcome.Failed(
                                        Outcome.Cause.ERROR, "a later process skipped it"))));
      }
      return Samples.of(nanos);
    }

    @Override
    public Optional<SideInspector.Both> inspectors() {
      if (!checked) {
        checkAll();
      }
      return before.ran() && after.ran()
          ? ProbeOnly.both(before.probe(), after.probe())
          : Optional.empty();
    }

    @Override
    public void finish() {
      finished = true;
    }

    @Override
    public boolean averagesLoop() {
      return true;
    }
  }
}
