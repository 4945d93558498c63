package dev.benchline.compare.history;

import dev.benchline.compare.verdict.Side;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Repeats;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Shards;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns what a user typed, files or a revision or a run's id, into a run. */
@Internal
public final class RunFinder {
  private final ResultInputs files;
  private final History history;
  private final @Nullable Repository repository;

  /** {@code repository} gives meaning to names such as {@code HEAD~1}. */
  public RunFinder(ResultInputs files, History history, @Nullable Repository repository) {
    this.files = files;
    this.history = history;
    this.repository = repository;
  }

  /**
   * A revision stands for all its runs on one machine, the latest result of each series winning.
   * Runs of a dirty tree, or under ad hoc flags, count only if there is no other.
   *
   * @param machine the machine to prefer; if it has no such run, the latest run's is taken
   */
  public Side find(String name, String machine) {
    return find(name, machine, null);
  }

  /**
   * As {@link #find}, for the base of {@code head}. A revision never stands for a dirty run, nor
   * for one under other ad hoc flags than {@code head}'s.
   */
  public Side findBase(String name, Run head) {
    return find(name, head.machine().name(), head);
  }

  private Side find(String name, String machine, @Nullable Run head) {
    if (standsForFiles(name)) {
      return new Side(name, Repeats.joined(files.read(List.of(name))));
    }
    List<RunSummary> found = recorded(name);
    if (found.isEmpty()) {
      throw new BenchlineException(
          name
              + ": no such file, and no run of such a revision in "
              + history.store().folder()
              + "; \"benchline history\" lists the runs");
    }
    if (head != null
        && !found.get(0).id().equals(name)
        && found.stream().allMatch(run -> run.revision().dirty())) {
      throw unfit(name, "with uncommitted changes", found.get(found.size() - 1).id());
    }
    List<RunSummary> preferred =
        preferring(
            head == null ? found : preferring(found, run -> !run.revision().dirty()),
            run -> run.machine().equals(machine));
    String chosen = preferred.get(preferred.size() - 1).machine();
    List<RunSummary> runs =
        preferring(
            preferring(found, run -> run.machine().equals(chosen)), run -> !run.revision().dirty());
    String wanted = head == null ? "" : adHocFlags(head);
    List<Run> all = history.loadReadable(runs);
    if (all.isEmpty()) {
      throw new BenchlineException(
          name
              + ": its run is damaged; \"benchline record\" or \"benchline sync\" replaces it with a good copy");
    }
    List<Run> loaded =
        preferring(
            preferring(all, run -> Set.copyOf(List.of("", wanted)).contains(adHocFlags(run))),
            run -> adHocFlags(run).equals(wanted));
    Run latest = loaded.get(loaded.size() - 1);
    if (head != null
        && !latest.id().equals(name)
        && !adHocFlags(latest).isEmpty()
        && !adHocFlags(latest).equals(wanted)) {
      throw unfit(name, "under " + adHocFlags(latest), latest.id());
    }
    Run.Builder merged = Run.merge(Shards.joined(loaded)).toBuilder();
    if (runs.get(0).revision().dirty() && !runs.get(0).id().equals(name)) {
      merged.warn("measured only with uncommitted changes");
    } else if (found.get(found.size() - 1).revision().dirty() && !runs.get(0).revision().dirty()) {
      merged.warn(
          "a later run with uncommitted changes is left out; its id is "
              + found.get(found.size() - 1).id());
    }
    return new Side(name, merged.build());
  }

  /**
   * Whether a name is of a file, a folder or a wildcard. A folder may well share its name with a
   * branch, which then wins.
   */
  public boolean standsForFiles(String name) {
    Path path = files.locate(name);
    return (Files.isDirectory(path) || InputPaths.isWildcard(path.toString()))
        ? recorded(name).isEmpty()
        : Files.exists(path);
  }

  /** The runs with this id, or of this revision; oldest first. */
  public List<RunSummary> recorded(String name) {
    List<RunSummary> runs = history.named(name);
    if (runs.isEmpty() && repository != null) {
      runs = repository.commit(name).map(history::named).orElse(List.of());
    }
    if (runs.stream().map(run -> run.revision().id()).distinct().count() > 1) {
      throw new BenchlineException(name + " is the start of several commits; give more of it");
    }
    return runs;
  }

  private static String adHocFlags(Run run) {
    return run.settings().getOrDefault(Run.AD_HOC, "");
  }

  private static BenchlineException unfit(String name, String how, String runId) {
    return new BenchlineException(
        name
            + " was measured only "
            + how
            + ", so it cannot be a base. Measure it with \"benchline run --rev "
            + name
            + "\", or name the run itself: "
            + runId);
  }

  private static <T> List<T> preferring(List<T> runs, Predicate<T> wanted) {
    return runs.stream().anyMatch(wanted) ? runs.stream().filter(wanted).toList() : runs;
  }
}
