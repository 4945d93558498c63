package dev.benchline.app;

import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps an archive of other tools' files, which name no commit, from being taken for repeats of the
 * one that is checked out.
 */
final class OldFiles {
  /** Files within this time of each other may be parts or repeats of one run. */
  private static final Duration ONE_SITTING = Duration.ofMinutes(10);

  private OldFiles() {}

  /** The runs, where those from before {@code committed} each have their date as their revision. */
  static List<Run> placed(List<Run> runs, Instant committed) {
    List<Run> old =
        runs.stream()
            .filter(run -> isOld(run, committed))
            .sorted(Comparator.comparing(Run::started))
            .toList();
    if (old.isEmpty()) {
      return runs;
    }
    Instant first = old.get(0).started();
    boolean isArchive =
        runs.stream()
            .anyMatch(
                run -> isOld(run, Instant.MAX) && run.started().isAfter(first.plus(ONE_SITTING)));
    if (!isArchive) {
      return runs;
    }
    // Hosts of CI come and go, and would each have a history of one point.
    List<String> hosts =
        old.stream()
            .map(run -> run.settings().getOrDefault(Run.HOST, "unknown"))
            .distinct()
            .toList();
    return runs.stream()
        .map(
            run ->
                isOld(run, committed)
                    ? run.attributedTo(
                        Revision.label(run.started().truncatedTo(ChronoUnit.SECONDS).toString()),
                        hosts.size() == 1 ? hosts.get(0) : "unknown")
                    : run)
        .toList();
  }

  private static boolean isOld(Run run, Instant committed) {
    return !run.tool().equals(Run.OWN_TOOL)
        && run.revision().id().isEmpty()
        && !run.started().equals(Run.UNDATED)
        && run.started().isBefore(committed);
  }
}
