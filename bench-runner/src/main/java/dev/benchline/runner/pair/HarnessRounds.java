package dev.benchline.runner.pair;

import java.util.ArrayDeque;
import java.util.ArrayList;
import dev.benchline.runner.plan.Attempt;
import java.util.function.Function;
import dev.benchline.runner.command.HarnessBuild;
import dev.benchline.runner.command.HarnessRound;
import com.google.common.collect.Iterables;
import dev.benchline.runner.command.Launcher;
import java.util.List;
import com.google.common.collect.Lists;
import dev.benchline.core.result.Measurement;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import java.util.Queue;
import java.util.random.RandomGenerator;
import dev.benchline.runner.harness.Round;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.harness.SourceSearch;
import java.util.function.Supplier;
import dev.benchline.runner.command.TreeDifference;
import static java.util.Objects.requireNonNull;

/**
 * The pairs of the benchmarks that share their processes, which is often one benchmark. A round starts each side afresh and gives one pair to each benchmark that is undecided, so the pairs of one benchmark are independent.
 */
final class HarnessRounds {
  private final HarnessBuild base;
  private final HarnessBuild head;
  private final Supplier<Optional<TreeDifference>> difference;
  private final RandomGenerator random;
  private final List<Member> members = new ArrayList<>();
  private boolean checked;
  private boolean identical;

  HarnessRounds(HarnessBuild base, HarnessBuild head, Supplier<Optional<TreeDifference>> difference, RandomGenerator random) {
    this.base = base;
    this.head = head;
    this.difference = difference;
    this.random = random;
  }

  /** Either side may lack the benchmark. */
  PairedBenchmark add(HarnessBuild.@Nullable Listed before, HarnessBuild.@Nullable Listed after) {
    members.add(new Member(new Part(base, before), new Part(head, after)));
    return Iterables.getLast(members);
  }

  private void checkAll() {
    Runnable onHead = () -> check(head, member -> member.after);
    difference.get().ifPresentOrElse(files -> identical = files.isUnseenBy(onHead), onHead);
    check(base, member -> member.before);
    checked = true;
  }

  private void check(HarnessBuild side, Function<Member, Part> part) {
    List<Part> parts = members.stream().map(part).filter(one -> one.listed != null).toList();
    if (!parts.isEmpty()) {
      try (HarnessRound round = side.round(Launcher.Placement.WATCHED)) { parts.forEach(one -> one.check(round)); }
    }
  }

  private void measureRound() {
    List<Member> undecided = members.stream().filter(member -> member.wantsPairs() && member.ready.isEmpty()).toList();
    Launcher.Placement placement = Launcher.Placement.forPair(undecided.stream().noneMatch(member -> member.before.parallel || member.after.parallel), random);
    try (HarnessRound ofBase = base.round(placement); HarnessRound ofHead = head.round(placement)) {
      Member first = undecided.get(0);
      if (first.after.listed().set().sharesProcess()) {
        // Which side starts on which thread is left to a coin, like all else that could favour one.
        List<Runnable> starts = List.of(() -> first.before.open(ofBase), () -> first.after.open(ofHead));
        (random.nextBoolean() ? starts : Lists.reverse(starts)).parallelStream().forEach(Runnable::run);
      }
      for (Member member : undecided) {
        boolean baseFirst = random.nextBoolean();
        long iterations = Math.min(member.before.iterations, member.after.iterations);
        List<Measurement> one = baseFirst ? member.before.sample(iterations, ofBase) : member.after.sample(iterations, ofHead);
        List<Measurement> other = baseFirst ? member.after.sample(iterations, ofHead) : member.before.sample(iterations, ofBase);
        member.ready.add(new Taken(baseFirst, baseFirst ? one : other, baseFirst ? other : one));
      }
    }
  }

  private record Taken(boolean baseFirst, List<Measurement> base, List<Measurement> head) {}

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

    HarnessBuild.Listed listed() { return requireNonNull(listed); }

    void check(HarnessRound round) {
      alone = Attempt.of(() -> {
        iterations = listed().set().calibrate(listed().series(), round);
        return sample(iterations, round);
      }).orElse(failure -> List.of(side.failure(listed().series(), failure)));
      parallel = round.wasParallel();
    }

    /** Should it fail, so will the sample, which reports that. */
    void open(Round round) {
      Attempt.of(() -> { listed().set().open(round); return round; });
    }

    List<Measurement> sample(long count, Round round) { return side.sample(listed(), count, round); }

    boolean ran() { return !alone.isEmpty() && alone.get(0).median().isPresent(); }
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

    boolean wantsPairs() { return asked && !finished; }

    private Part either() { return after.listed == null ? before : after; }

    @Override public Series series() { return either().side.named(either().listed().series()); }

    @Override public List<String> selection() { return List.of("--filter", SourceSearch.exactly(series().benchmark())); }

    @Override
    public Check check() {
      if (!checked) { checkAll(); }
      asked = true;
      List<Measurement> ofBase = before.listed != null ? before.alone : base.failureOf(after.listed().set().name()).map(failure -> base.failure(series(), failure)).stream().toList();
      return new Check(ofBase, after.alone, identical && before.ran() && after.ran(), List.of());
    }

    @Override public boolean hasSampleReady() { return !ready.isEmpty() || (checked && !asked); }

    @Override
    public PairedSample nextSample() throws SideFailed {
      if (ready.isEmpty()) { measureRound(); }
      Taken taken = ready.remove();
      return PairedSample.of(new Pair(taken.baseFirst, false, timing(true, taken.base), timing(false, taken.head)), taken.base, taken.head);
    }

    private static Samples timing(boolean isBase, List<Measurement> sample) throws SideFailed {
      Measurement timing = sample.get(0);
      return timing.samples().orElseThrow(() -> new SideFailed(isBase, timing.failure().orElse(new Outcome.Failed(Outcome.Cause.ERROR, "a later process skipped it"))));
    }

    @Override public void finish() { finished = true; }

    @Override public boolean averagesLoop() { return true; }
  }
}
