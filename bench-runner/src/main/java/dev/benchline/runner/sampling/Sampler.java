package dev.benchline.runner.sampling;

import static java.util.Comparator.comparingInt;

import com.google.common.io.Closer;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Instance;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.build.JobContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Samples one benchmark on one side or many. Each side gets a fresh instance, and they take turns
 * in an order that is left to chance, like all else that could favour one.
 */
public final class Sampler implements AutoCloseable {
  private final List<Benchmark> sides;
  private final List<Instance> instances;
  private final List<Instance> order;
  private final Set<Instance> started = new HashSet<>();
  private final JobContext job;

  private Sampler(List<Benchmark> sides, List<Instance> instances, JobContext job) {
    this.sides = sides;
    this.instances = instances;
    this.job = job;
    this.order = new ArrayList<>(instances);
    for (int i = order.size() - 1; i > 0; i--) {
      Collections.swap(order, i, job.executor().random().nextInt(i + 1));
    }
  }

  /** Each side runs as it would by itself. */
  public static Sampler of(List<Benchmark> sides, Placement placement, JobContext job) {
    job.processes().throwIfCancelled();
    return new Sampler(sides, sides.stream().map(side -> side.open(placement, side)).toList(), job);
  }

  /**
   * The sides agree on equal conditions. The processors of a busy or virtual machine differ in
   * speed from moment to moment, so they share one if each needs no more.
   */
  static Sampler ofPair(Benchmark base, Benchmark head, boolean singleThreaded, JobContext job) {
    job.processes().throwIfCancelled();
    List<Long> processors = job.executor().processors();
    Placement placement =
        singleThreaded
            ? new Placement(
                OptionalLong.of(processors.get(job.executor().random().nextInt(processors.size()))),
                false)
            : Placement.ANYWHERE;
    return new Sampler(
        List.of(base, head), List.of(base.open(placement, head), head.open(placement, base)), job);
  }

  /** An empty lane for some timings of the side at this place. */
  public Lane lane(int side, List<Series> timings) {
    return new Lane(sides.get(side), instances.get(side), timings, job);
  }

  /** In the order in which they take their turns. */
  List<Lane> ordered(List<Lane> lanes) {
    return lanes.stream().sorted(comparingInt(lane -> order.indexOf(lane.instance()))).toList();
  }

  /** Starts the lanes' instances if need be, and takes the samples that do not count. */
  public void warmUp(List<Lane> lanes) {
    List<Lane> ordered = ordered(lanes);
    List<Instance> fresh = ordered.stream().map(Lane::instance).filter(started::add).toList();
    boolean atOnce =
        fresh.size() == 2 && lanes.stream().allMatch(lane -> lane.benchmark().isSlowToStart());
    (atOnce ? fresh.parallelStream() : fresh.stream()).forEach(Instance::start);

    int rounds = lanes.stream().mapToInt(lane -> lane.plan().warmUps()).max().orElse(0);
    for (int round = 0; round < rounds; round++) {
      ordered.forEach(Lane::warmUp);
    }
  }

  /** Gives a turn to whichever lane the rule picks, until it picks none. */
  public void takeTurns(List<Lane> lanes, TurnRule rule) {
    List<Lane> ordered = ordered(lanes);
    for (Optional<Lane> next = rule.next(ordered); next.isPresent(); next = rule.next(ordered)) {
      next.get().takeTurn();
    }
  }

  /** One sample with no warm-up, checked. */
  Result sampleOnce(Lane lane) {
    if (started.add(lane.instance())) {
      lane.instance().start();
    }
    lane.takeTurn();
    return lane.results().get(0);
  }

  /** Closes every instance, even if one fails to. */
  @Override
  public void close() {
    try (Closer closer = Closer.create()) {
      instances.forEach(instance -> closer.register(instance::close));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
