package dev.benchline.core.result;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import dev.benchline.core.Internal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The shards of a run that have finished. It is kept among the run's settings.
 *
 * @param split equal for the shards that divided the same benchmarks in the same way
 */
@Internal
public record Coverage(String split, int count, ImmutableSortedSet<Integer> finished) {
  private static final String SPLIT = "split";
  private static final String SHARD = "shard";
  private static final String JOINED = "joinedShards";

  /** The settings of the run of one shard. */
  public static Map<String, String> settings(Shard shard, String split) {
    return Map.of(SHARD, shard.toString(), SPLIT, split);
  }

  /** The shard that a run is, unless it is whole or was joined. */
  public static Optional<Shard> shardOf(Run run) {
    return Optional.ofNullable(run.settings().get(SHARD))
        .filter(unused -> isSharded(run))
        .map(Shard::parse);
  }

  public static boolean isSharded(Run run) {
    return run.settings().containsKey(SPLIT)
        && (run.settings().containsKey(SHARD) || run.settings().containsKey(JOINED));
  }

  /** Names the shards that a run lacks, if it lacks any. */
  public static Optional<String> gapsIn(Run run) {
    return isSharded(run) ? of(run).gaps() : Optional.empty();
  }

  /** Of a run that {@link #isSharded}. */
  static Coverage of(Run run) {
    String split = requireNonNull(run.settings().get(SPLIT));
    Shard own = shardOf(run).orElse(null);
    if (own != null) {
      return new Coverage(
          split,
          own.count(),
          run.interrupted() ? ImmutableSortedSet.of() : ImmutableSortedSet.of(own.index()));
    }
    String joined = requireNonNull(run.settings().get(JOINED));
    int slash = joined.indexOf('/');
    String ofCount = joined.substring(Math.max(0, slash));
    return new Coverage(
        split,
        Shard.parse("1" + ofCount).count(),
        ImmutableSortedSet.copyOf(
            Splitter.on(',')
                .omitEmptyStrings()
                .splitToStream(joined.substring(0, slash))
                .map(index -> Shard.parse(index + ofCount).index())
                .toList()));
  }

  Coverage with(Coverage other) {
    return new Coverage(
        split, count, ImmutableSortedSet.copyOf(Sets.union(finished, other.finished)));
  }

  Map<String, String> writtenInto(Map<String, String> settings) {
    Map<String, String> written = new HashMap<>(settings);
    written.remove(SHARD);
    written.put(JOINED, Joiner.on(',').join(finished) + "/" + count);
    return written;
  }

  Optional<String> gaps() {
    Set<Range<Integer>> missing =
        ImmutableRangeSet.of(Range.closedOpen(1, count + 1))
            .difference(
                ImmutableRangeSet.unionOf(
                    finished.stream().map(index -> Range.closedOpen(index, index + 1)).toList()))
            .asRanges();
    String names = missing.stream().flatMap(this::names).collect(joining(", "));
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            (count - finished.size() == 1 ? "shard " + names + " is" : "shards " + names + " are")
                + " missing or unfinished");
  }

  private Stream<String> names(Range<Integer> indices) {
    List<Shard> shards =
        IntStream.range(indices.lowerEndpoint(), indices.upperEndpoint())
            .mapToObj(index -> new Shard(index, count))
            .toList();
    return shards.size() > 3
        ? Stream.of(shards.get(0) + " to " + shards.get(shards.size() - 1))
        : shards.stream().map(Shard::toString);
  }
}
