package dev.benchline.compare.baseline;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import dev.benchline.compare.history.MainLine;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.compare.history.Stop;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Coverage;
import dev.benchline.core.result.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The revisions in which to look for a run's base.
 *
 * @param stops those that have runs, oldest first
 * @param distances for each stop, how many revisions it lies before the start of the search
 * @param start the merge base, in words
 */
record Ancestry(List<Stop> stops, List<Integer> distances, String start, List<String> warnings) {
  /** Bounds the work where a series is measured only now and then. */
  private static final int SPARE = 10;

  static Ancestry of(
      Run head,
      List<RunSummary> recorded,
      @Nullable Repository repository,
      String branch,
      int depth) {
    String revision = head.revision().id();
    List<String> line;
    Map<String, List<RunSummary>> runs;
    List<String> warnings = new ArrayList<>();
    String start;
    if (repository != null
        && head.revision().isCommit()
        && repository.commit(revision).isPresent()) {
      List<String> tips = repository.tips(branch);
      Optional<String> mergeBase =
          tips.isEmpty() && branch.isEmpty() && !repository.isShallow()
              ? Optional.of(revision)
              : repository.mergeBase(revision, tips);
      line = mergeBase.map(repository::firstParents).orElse(List.of());
      runs =
          recorded.stream()
              .filter(run -> !run.revision().dirty())
              .collect(groupingBy(run -> run.revision().id()));
      start = "the merge base";
      if (repository.isShallow() && line.size() <= depth) {
        repository.shallowness().ifPresent(warnings::add);
      } else if (mergeBase.isEmpty()) {
        warnings.add(
            tips.isEmpty()
                ? "there is no branch "
                    + branch
                    + " in "
                    + repository.root()
                    + "; fetch it, or name another with --base-branch"
                : head.revision().shortId() + " has no commit in common with the base branch");
      }
    } else {
      List<Stop> known = MainLine.of(recorded, repository, branch).stops();
      List<String> all = Lists.transform(known, Stop::revision);
      int own = all.indexOf(revision.isEmpty() ? head.id() : revision);
      line = Lists.reverse(own < 0 ? all : all.subList(0, own));
      runs = known.stream().collect(toMap(Stop::revision, Stop::runs));
      start = own < 0 ? "the latest revision" : "the revision before";
    }
    // Another tool's file often measures uncommitted edits, unless it was recorded for this commit.
    boolean ownCommit =
        head.tool().equals(Run.OWN_TOOL)
            || recorded.stream().anyMatch(run -> run.id().equals(head.id()));
    if (!line.isEmpty() && line.get(0).equals(revision) && !head.revision().dirty() && ownCommit) {
      line = line.subList(1, line.size());
      start = "the parent";
    }

    List<Stop> stops = new ArrayList<>();
    List<Integer> distances = new ArrayList<>();
    for (int distance = 0;
        distance < line.size() && stops.size() < depth + UsualRange.WINDOW + SPARE;
        distance++) {
      List<RunSummary> usable =
          runs.getOrDefault(line.get(distance), List.of()).stream()
              .filter(run -> !run.id().equals(head.id()) && mayShareAMachine(run, head))
              .toList();
      if (!usable.isEmpty()) {
        stops.add(new Stop(line.get(distance), usable));
        distances.add(distance);
      }
    }
    return new Ancestry(Lists.reverse(stops), Lists.reverse(distances), start, warnings);
  }

  /** A run that was joined from shards is named for only one of its machines. */
  private static boolean mayShareAMachine(RunSummary run, Run head) {
    return Coverage.isSharded(head) || run.machine().equals(head.machine().name());
  }

  /** Such as "2 before the merge base". */
  String place(int stop) {
    return distances.get(stop) == 0 ? start : distances.get(stop) + " before " + start;
  }
}
