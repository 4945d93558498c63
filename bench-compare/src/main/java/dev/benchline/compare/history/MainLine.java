package dev.benchline.compare.history;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of history that counts as one branch's: no pull requests, and no uncommitted changes.
 * Commits are in the order of first parents. Revisions that git does not know come before them, in
 * the order of their first runs.
 *
 * @param branch empty for the default branch
 * @param stops oldest first
 */
public record MainLine(String branch, List<Stop> stops, List<String> warnings) {
  public MainLine {
    stops = List.copyOf(stops);
    warnings = List.copyOf(warnings);
  }

  @Internal
  public static MainLine of(
      List<RunSummary> oldestFirst, @Nullable Repository repository, String branch) {
    ListMultimap<String, RunSummary> byRevision = LinkedListMultimap.create();
    oldestFirst.stream()
        .filter(run -> !run.revision().dirty())
        .forEach(
            run ->
                byRevision.put(
                    run.revision().id().isEmpty() ? run.id() : run.revision().id(), run));
    List<String> line =
        repository == null ? List.of() : recordedCommits(repository, branch, byRevision.keySet());
    List<Stop> onBranch =
        line.stream().map(commit -> new Stop(commit, byRevision.removeAll(commit))).toList();
    Set<String> sideCommits =
        repository == null
            ? Set.of()
            : repository
                .subjects(
                    byRevision.keySet().stream()
                        .filter(id -> Revision.label(id).isCommit())
                        .toList())
                .keySet();
    // A commit that the clone lacks most likely belongs to a pull request, if its tool also ran on
    // the
    // branch.
    Set<List<String>> sources =
        onBranch.stream()
            .flatMap(stop -> stop.runs().stream())
            .map(MainLine::source)
            .collect(toSet());
    List<RunSummary> others =
        byRevision.values().stream()
            .filter(
                run ->
                    !run.revision().isCommit()
                        || !(sideCommits.contains(run.revision().id())
                            || sources.contains(source(run))))
            .toList();
    Set<String> kept = onMainBranch(others, branch).stream().map(RunSummary::id).collect(toSet());
    byRevision.values().removeIf(run -> !kept.contains(run.id()));
    List<Stop> stops =
        Stream.concat(
                byRevision.keySet().stream().map(label -> new Stop(label, byRevision.get(label))),
                onBranch.stream())
            .toList();

    List<String> warnings = new ArrayList<>();
    int counted = stops.stream().mapToInt(stop -> stop.runs().size()).sum();
    if (repository != null && counted < oldestFirst.size() && repository.isShallow()) {
      repository.shallowness().ifPresent(warnings::add);
    } else if (2 * counted < oldestFirst.size()) {
      warnings.add(
          (oldestFirst.size() - counted)
              + " of "
              + oldestFirst.size()
              + " runs are left out: they are of uncommitted changes, or not of "
              + (branch.isEmpty() ? "the default branch" : branch));
    }
    return new MainLine(branch, stops, warnings);
  }

  private static List<String> recordedCommits(
      Repository repository, String branch, Set<String> recorded) {
    List<String> tips = repository.tips(branch);
    return (tips.isEmpty() && branch.isEmpty() ? List.of("HEAD") : tips)
        .stream()
            .map(
                tip ->
                    Lists.reverse(repository.firstParents(tip)).stream()
                        .filter(recorded::contains)
                        .toList())
            .max(comparingInt(List::size))
            .orElse(List.of());
  }

  private static List<RunSummary> onMainBranch(List<RunSummary> runs, String branch) {
    Set<String> names = branch.isEmpty() ? Set.of("", "main", "master") : Set.of("", branch);
    List<RunSummary> named =
        runs.stream().filter(run -> names.contains(run.revision().branch())).toList();
    if (!named.isEmpty() || !branch.isEmpty()) {
      return named;
    }
    return runs.stream()
        .collect(groupingBy(run -> run.revision().branch(), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .max(comparingInt(List::size))
        .orElse(List.of());
  }

  private static List<String> source(RunSummary run) {
    return List.of(run.tool(), run.machine());
  }
}
