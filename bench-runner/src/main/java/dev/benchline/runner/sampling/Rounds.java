package dev.benchline.runner.sampling;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.build.JobContext;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Starts fresh processes of two sides, and measures timings in them. */
final class Rounds {
  /** Each divides ten, so that no pair is left over at a look. */
  private static final ImmutableList<Integer> PAIRS_AT_ONCE = ImmutableList.of(5, 2, 1);

  private final Benchmark base;
  private final Benchmark head;
  private final JobContext job;
  private int mostProcesses = Integer.MAX_VALUE;

  /** One timing, by each side's name for it. */
  record Names(Series onBase, Series onHead) {
    Series on(boolean isBase) {
      return isBase ? onBase : onHead;
    }
  }

  Rounds(Benchmark base, Benchmark head, JobContext job) {
    this.base = base;
    this.head = head;
    this.job = job;
  }

  /** How many processes are started together. With fewer than two, whole processes take turns. */
  int processesAtOnce() {
    int wanted = Math.min(base.processesAtOnce(), head.processesAtOnce());
    return Math.min(
        mostProcesses, Math.max(2, Math.min(wanted, job.executor().processors().size())));
  }

  /** For sides that do not fit on their device in such numbers. False if it is one already. */
  boolean startFewer() {
    int before = processesAtOnce();
    mostProcesses = before > 2 ? 2 : 1;
    return before > 1;
  }

  /**
   * The processors of a busy or virtual machine differ in speed from moment to moment, so the sides
   * share one if each needs no more.
   */
  Placement placement(boolean singleThreaded) {
    List<Long> processors = job.executor().processors();
    return singleThreaded
        ? new Placement(
            OptionalLong.of(processors.get(job.executor().random().nextInt(processors.size()))),
            false)
        : Placement.ANYWHERE;
  }

  /** Gives each timing one pair, or several where starting their processes at once saves time. */
  ListMultimap<Names, Round> pairs(List<Names> timings, boolean singleThreaded) {
    boolean together = processesAtOnce() > 1;
    int count =
        PAIRS_AT_ONCE.stream()
            .filter(pairs -> 2 * pairs <= processesAtOnce())
            .findFirst()
            .orElse(1);
    List<Boolean> sides = IntStream.range(0, 2 * count).mapToObj(i -> i % 2 == 0).toList();
    ListMultimap<Names, Round> rounds = ArrayListMultimap.create();
    try (Sampler sampler = open(sides, placement(singleThreaded), together)) {
      for (int pair = 0; pair < count; pair++) {
        for (Names timing : timings) {
          rounds.put(
              timing,
              measure(
                  sampler,
                  sampler.lane(2 * pair, List.of(timing.onBase)),
                  sampler.lane(2 * pair + 1, List.of(timing.onHead)),
                  together));
        }
      }
    }
    return rounds;
  }

  private static Round measure(Sampler sampler, Lane before, Lane after, boolean together) {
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

  /** What one process gave for one timing. */
  interface Runs {
    void add(Names timing, boolean isBase, List<Measurement> run);
  }

  /** Measures one process for each of the sides, which are true for the base, in their order. */
  void alone(List<Boolean> sides, Collection<Names> timings, Placement placement, Runs runs) {
    try (Sampler sampler = open(sides, placement, sides.size() > 1)) {
      for (int i = 0; i < sides.size(); i++) {
        for (Names timing : timings) {
          Lane lane = sampler.lane(i, List.of(timing.on(sides.get(i))));
          sampler.warmUp(List.of(lane));
          sampler.takeTurns(List.of(lane), TurnRule.alternating(lane.plan()));
          runs.add(timing, sides.get(i), lane.unchecked());
        }
      }
    }
  }

  /** How many runs of {@link #alone} are worth starting together. */
  int runsAtOnce() {
    return areSlowToStart() ? processesAtOnce() : 1;
  }

  private boolean areSlowToStart() {
    return base.isSlowToStart() && head.isSlowToStart();
  }

  private Sampler open(List<Boolean> sides, Placement placement, boolean together) {
    return Sampler.of(
        Lists.transform(sides, isBase -> isBase ? base : head),
        Lists.transform(sides, isBase -> isBase ? head : base),
        placement,
        together && areSlowToStart(),
        job);
  }
}
