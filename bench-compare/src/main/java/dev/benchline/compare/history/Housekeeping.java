package dev.benchline.compare.history;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Coverage;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.store.Ruling;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes runs out of history. */
@Internal
public final class Housekeeping {
  private final History history;
  private final Store store;

  public Housekeeping(History history) {
    this.history = history;
    this.store = history.store();
  }

  /** Their files stay, so that {@link #recall} can undo it. */
  public void forget(List<String> runIds, String note) {
    store.decide(Ruling.FORGET, runIds, "", note);
  }

  /**
   * Forgets those of the {@code parts} that were recorded as shards, and now count as a part of one
   * of the {@code joined}.
   */
  public void forgetShards(List<Run> parts, List<Run> joined) {
    Set<String> ids =
        parts.stream()
            .filter(Coverage::isSharded)
            .map(Run::id)
            .filter(store::holds)
            .collect(toCollection(TreeSet::new));
    joined.forEach(run -> ids.remove(run.id()));
    if (!ids.isEmpty() && !store.forgotten().containsAll(ids)) {
      forget(List.copyOf(ids), "joined with the other shards");
    }
  }

  public void recall(List<String> runIds) {
    Set<String> forgotten = store.forgotten();
    for (String id : runIds) {
      if (!forgotten.contains(id)) {
        throw new BenchlineException(
            id
                + " is not the id of a forgotten run; \"benchline query 'FROM decisions'\" lists them");
      } else if (!store.holds(id)) {
        throw new BenchlineException("run " + id + " was pruned, and its file is gone");
      }
    }
    store.decide(Ruling.RECALL, runIds, "", "");
  }

  /**
   * The runs before {@code cutoff} that are surely no part of the main line: those of uncommitted
   * changes, and those that name another branch and whose commit no tag or branch reaches.
   */
  public List<RunSummary> sideRuns(
      @Nullable Repository repository, MainLine mainLine, Instant cutoff) {
    if (repository != null && repository.isShallow()) {
      throw repository.missingHistory("cannot tell which runs are of the main line");
    }
    if (mainLine.stops().isEmpty()) {
      // The branch is most likely misnamed, and every run would pass for a pull request's.
      return List.of();
    }
    List<RunSummary> main =
        mainLine.stops().stream().flatMap(stop -> stop.runs().stream()).toList();
    Set<String> mainIds = main.stream().map(RunSummary::id).collect(toSet());
    Set<String> mainBranches =
        ImmutableSet.of(
            "", "main", "master", mainLine.branch(), main.get(main.size() - 1).revision().branch());
    Predicate<Revision> abandoned = abandonedIn(repository);
    return history.catalogue().stream()
        .filter(run -> run.started().isBefore(cutoff) && !mainIds.contains(run.id()))
        .filter(
            run ->
                run.revision().dirty()
                    || (!mainBranches.contains(run.revision().branch())
                        && abandoned.test(run.revision())))
        .toList();
  }

  /** Without all the branches, nothing is known to be abandoned. */
  private static Predicate<Revision> abandonedIn(@Nullable Repository repository) {
    if (repository == null || repository.lacksBranches()) {
      return revision -> false;
    }
    Set<String> live = repository.liveCommits();
    return revision ->
        revision.isCommit()
            ? !live.contains(revision.id())
            : repository.tips(revision.branch()).isEmpty();
  }

  /** The cached builds and inputs that no job has used since {@code cutoff}. */
  public List<Path> unusedCaches(Instant cutoff) {
    return store.cacheEntries().stream()
        .filter(entry -> entry.toFile().lastModified() < cutoff.toEpochMilli())
        .toList();
  }

  /** Deletes for good. The runs are also forgotten, or the next sync would bring them back. */
  public void prune(List<String> runIds, List<Path> caches) {
    if (!caches.isEmpty() && Workspace.isInUse(store)) {
      throw new BenchlineException(
          store.folder() + " is in use by another job; prune when that has ended");
    }
    if (!runIds.isEmpty()) {
      forget(runIds, "pruned");
    }
    runIds.forEach(store::delete);
    caches.forEach(Workspace::delete);
  }
}
