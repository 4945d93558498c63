package dev.benchline.runner.shard;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import java.util.Collection;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which shard measures each dataset. The longest piece goes first, always to the shard that has
 * least, which is within a third of the best division of those pieces (Graham, "Bounds on
 * multiprocessing timing anomalies", 1969).
 */
@Internal
public final class Split {
  /**
   * A source file or a command.
   *
   * @param datasets their labels, as their series give them
   * @param divisible whether they may go to different shards
   */
  public record Work(String program, List<String> datasets, boolean divisible) {}

  private record Piece(List<String> datasets, double seconds) {}

  private record Load(int shard, double seconds) {}

  private final SortedMap<String, Integer> shards = new TreeMap<>();
  private final Durations durations;

  public Split(Collection<Work> suite, int count, Durations durations) {
    this.durations = durations;
    List<Work> byName = suite.stream().sorted(comparing(Work::program)).toList();
    double fairShare =
        byName.stream().mapToDouble(work -> piece(work, work.datasets).seconds).sum() / count;
    Queue<Load> loads =
        new PriorityQueue<>(comparingDouble(Load::seconds).thenComparingInt(Load::shard));
    IntStream.rangeClosed(1, count).forEach(shard -> loads.add(new Load(shard, 0)));
    List<Piece> longestFirst =
        byName.stream()
            .flatMap(work -> pieces(work, fairShare))
            .sorted(comparingDouble(Piece::seconds).reversed())
            .toList();
    for (Piece piece : longestFirst) {
      Load least = loads.remove();
      piece.datasets.forEach(dataset -> shards.put(dataset, least.shard));
      loads.add(new Load(least.shard, least.seconds + piece.seconds));
    }
  }

  /** Each shard that has a part of a program must build it, so only a long one is taken apart. */
  private Stream<Piece> pieces(Work work, double fairShare) {
    return work.divisible && measuringSeconds(work.datasets) > fairShare / 2
        ? work.datasets.stream().map(dataset -> piece(work, List.of(dataset)))
        : Stream.of(piece(work, work.datasets));
  }

  private Piece piece(Work work, List<String> datasets) {
    return new Piece(datasets, durations.buildSeconds(work.program) + measuringSeconds(datasets));
  }

  private double measuringSeconds(List<String> datasets) {
    return datasets.stream().mapToDouble(durations::measuringSeconds).sum();
  }

  /** From 1; 0 for what is not in the suite. */
  public int shardOf(String dataset) {
    return shards.getOrDefault(dataset, 0);
  }

  /** Whether there are durations, and none is of this suite. */
  public boolean ignoresDurations() {
    return !durations.isEmpty() && shards.keySet().stream().noneMatch(durations::knows);
  }

  /** Equal only for equal divisions. */
  public String hash() {
    return Hashes.of(shards);
  }
}
