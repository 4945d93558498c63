package dev.benchline.compare.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.benchline.core.Internal;
import dev.benchline.core.Words;
import dev.benchline.core.git.Commit;
import dev.benchline.core.git.Repository;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stops of a main line among all its revisions: git also knows the commits between them, which
 * were not measured.
 */
@Internal
public final class Lineage {
  private final List<Stop> stops;
  private final Map<String, Commit> commits;
  private final List<String> revisions;
  private final Map<String, Integer> positions;
  private final Map<String, String> names;

  /**
   * {@code log} runs from the first stop that git knows to the last, and {@code names} are tags and
   * branches.
   */
  private Lineage(List<Stop> stops, List<Commit> log, Map<String, String> names) {
    this.stops = stops;
    this.commits = Maps.uniqueIndex(log, Commit::id);
    this.revisions =
        Stream.concat(
                stops.stream().map(Stop::revision).filter(id -> !commits.containsKey(id)),
                commits.keySet().stream())
            .toList();
    this.positions =
        IntStream.range(0, revisions.size())
            .boxed()
            .collect(toMap(revisions::get, position -> position));
    this.names = names;
  }

  public static Lineage of(List<Stop> stops, @Nullable Repository repository) {
    List<String> ids = stops.stream().filter(Stop::isCommit).map(Stop::revision).toList();
    if (repository == null || ids.isEmpty()) {
      return new Lineage(stops, List.of(), Map.of());
    }
    List<String> known = ids.stream().filter(repository.subjects(ids)::containsKey).toList();
    return new Lineage(
        stops,
        known.isEmpty() ? List.of() : repository.log(known.get(0), known.get(known.size() - 1)),
        repository.sharedNames());
  }

  /** Empty unless git knows the stop. */
  public Optional<Commit> commit(int stop) {
    return Optional.ofNullable(commits.get(stops.get(stop).revision()));
  }

  public String subject(String revision) {
    return commits.containsKey(revision) ? requireNonNull(commits.get(revision)).subject() : "";
  }

  /** Counts measured and unmeasured revisions alike. */
  public Optional<Integer> position(String revision) {
    return Optional.ofNullable(positions.get(revision));
  }

  public int position(int stop) {
    return position(stops.get(stop).revision()).orElseThrow();
  }

  /**
   * The revisions after one stop, up to a later one: any of them may have made a difference between
   * the two.
   */
  public List<String> after(int from, int to) {
    return revisions.subList(position(from) + 1, position(to) + 1);
  }

  /** As "5 commits", for {@link #after}. */
  public String count(int from, int to) {
    return Words.count(after(from, to).size(), commit(from).isPresent() ? "commit" : "revision");
  }

  /** The commit of each tag and branch, on this line or not. */
  public Map<String, String> names() {
    return names;
  }
}
