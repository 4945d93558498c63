package dev.benchline.runner.sampling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchline.core.result.Measurement;
import dev.benchline.runner.benchmark.Placement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Equally many runs of two sides, each alone, in an order that is drawn whole. The n-th run of each
 * side make the n-th round.
 */
final class RandomOrder {
  private final Rounds rounds;

  /** True for the base. */
  private final List<Boolean> order = new ArrayList<>();

  private final Map<Rounds.Names, Runs> timings = new LinkedHashMap<>();
  private boolean singleThreaded = true;

  /** One for all the runs, since nothing but the order may tell them apart. */
  private @Nullable Placement placement;

  private int made;

  private record Run(int number, List<Measurement> measurements) {}

  /** Those of a timing that are in no round yet. */
  private record Runs(Deque<Run> base, Deque<Run> head) {
    boolean makeARound() {
      return (!base.isEmpty() && !head.isEmpty())
          || Stream.concat(base.stream(), head.stream())
              .anyMatch(run -> Round.hasFailed(run.measurements));
    }
  }

  RandomOrder(int runs, Rounds rounds, RandomGenerator random) {
    this.rounds = rounds;
    order.addAll(Collections.nCopies(runs, true));
    order.addAll(Collections.nCopies(runs, false));
    Sampler.shuffle(order, random);
  }

  boolean hasBegun() {
    return placement != null;
  }

  /** Only before it has begun. */
  void add(Rounds.Names timing, boolean isSingleThreaded) {
    timings.put(timing, new Runs(new ArrayDeque<>(), new ArrayDeque<>()));
    singleThreaded &= isSingleThreaded;
  }

  void remove(Rounds.Names timing) {
    timings.remove(timing);
  }

  boolean hasRound(Rounds.Names timing) {
    return runs(timing).makeARound();
  }

  Round nextRound(Rounds.Names timing) {
    Runs own = runs(timing);
    while (!own.makeARound()) {
      run();
    }
    Run before = take(own.base);
    Run after = take(own.head);
    return new Round(before.number < after.number, false, before.measurements, after.measurements);
  }

  /** A failure goes first, since the other side may not have run yet. */
  private static Run take(Deque<Run> side) {
    return side.stream()
        .filter(run -> Round.hasFailed(run.measurements))
        .findFirst()
        .orElseGet(() -> requireNonNullElse(side.poll(), new Run(0, List.of())));
  }

  private void run() {
    placement = placement == null ? rounds.placement(singleThreaded) : placement;
    List<Boolean> next = order.subList(0, Math.min(rounds.runsAtOnce(), order.size()));
    rounds.alone(
        next,
        timings.keySet(),
        placement,
        (timing, isBase, run) ->
            (isBase ? runs(timing).base : runs(timing).head).add(new Run(made++, run)));
    next.clear();
  }

  private Runs runs(Rounds.Names timing) {
    return requireNonNull(timings.get(timing));
  }
}
