package dev.benchline.runner.sampling;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Streams;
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
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Samples one benchmark on one side or many. Each side gets a fresh instance, and they take turns
 * in an order that is left to chance, like all else that could favour one.
 */
public final class Sampler implements AutoCloseable {
  private final List<Benchmark> sides;
  private final List<Instance> instances;
  private final List<Instance> order;
  private final Set<Instance> started = new HashSet<>();
  private final boolean startsAllAtOnce;
  private final JobContext job;
  private @Nullable Lane latest;

  private Sampler(
      List<Benchmark> sides, List<Instance> instances, boolean startsAllAtOnce, JobContext job) {
    this.sides = sides;
    this.instances = instances;
    this.startsAllAtOnce = startsAllAtOnce;
    this.job = job;
    this.order = new ArrayList<>(instances);
    shuffle(order, job.executor().random());
  }

  /** {@link Collections#shuffle} takes such a generator only from Java 21. */
  static void shuffle(List<?> items, RandomGenerator random) {
    for (int i = items.size() - 1; i > 0; i--) {
      Collections.swap(items, i, random.nextInt(i + 1));
    }
  }

  /** Each side runs as it would by itself. */
  public static Sampler of(List<Benchmark> sides, Placement placement, JobContext job) {
    return of(sides, sides, placement, false, job);
  }

  /** Each side agrees on equal conditions with the partner at its place. */
  static Sampler of(
      List<Benchmark> sides,
      List<Benchmark> partners,
      Placement placement,
      boolean startsAllAtOnce,
      JobContext job) {
    job.processes().throwIfCancelled();
    return new Sampler(
        sides,
        Streams.zip(
                sides.stream(), partners.stream(), (side, partner) -> side.open(placement, partner))
            .toList(),
        startsAllAtOnce,
        job);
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
    List<Instance> fresh =
        (startsAllAtOnce ? order.stream() : ordered.stream().map(Lane::instance))
            .filter(started::add)
            .toList();
    (startsAllAtOnce ? fresh.parallelStream() : fresh.stream()).forEach(Instance::start);

    int rounds = lanes.stream().mapToInt(lane -> lane.plan().warmUps()).max().orElse(0);
    for (int round = 0; round < rounds; round++) {
      ordered.forEach(Lane::warmUp);
    }
  }

  /** Gives a turn to whichever lane the rule picks, until it picks none. */
  public void takeTurns(List<Lane> lanes, TurnRule rule) {
    List<Lane> ordered = ordered(lanes);
    for (Optional<Lane> next = rule.next(ordered); next.isPresent(); next = rule.next(ordered)) {
      next.get().takeTurn(lanes.size() > 1 && !next.get().equals(latest));
      latest = next.get();
    }
  }

  /** One sample with no warm-up, checked. */
  public Result sampleOnce(Lane lane) {
    if (started.add(lane.instance())) {
      lane.instance().start();
    }
    lane.takeTurn(false);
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
