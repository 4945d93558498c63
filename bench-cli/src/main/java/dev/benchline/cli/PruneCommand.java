package dev.benchline.cli;

import com.google.common.collect.Lists;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.Housekeeping;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.core.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "prune",
    header = "Free space: delete old caches, and old runs of pull requests.",
    description = "A run is never deleted while a tag or a branch reaches its commit.",
    footer = {"", "Example:", "  benchline prune --days 14 --dry-run"})
final class PruneCommand implements Action {
  @Option(
      names = "--days",
      converter = FlagValues.NotNegative.class,
      paramLabel = "N",
      description = "Keep what was made or used in this many days. Default: ${DEFAULT-VALUE}.")
  int days = 30;

  @Option(names = "--caches-only", description = "Delete no run.")
  boolean cachesOnly;

  @Option(names = "--dry-run", description = "Only say what would be deleted.")
  boolean dryRun;

  @Mixin BranchFlags branchFlags;
  @Mixin HistoryFlags historyFlags;

  @Override
  public int execute(Context context) {

    Project project = historyFlags.project();
    Instant cutoff = Instant.now().minus(Duration.ofDays(days));
    History history = context.history(project.store());
    Housekeeping housekeeping = new Housekeeping(history);
    List<RunSummary> runs =
        cachesOnly
            ? List.of()
            : housekeeping
                .sideRuns(
                    project.repository().orElse(null),
                    branchFlags.mainLine(history, project),
                    cutoff)
                .stream()
                .filter(historyFlags.machine(history)::covers)
                .toList();
    List<Path> caches = housekeeping.unusedCaches(cutoff);
    Outputs outputs = context.outputs();
    runs.forEach(
        run ->
            outputs.say(
                "run "
                    + run.id()
                    + " "
                    + (run.revision().dirty()
                        ? "of uncommitted changes"
                        : "of the branch " + run.revision().branch())));
    if (!dryRun) {
      housekeeping.prune(Lists.transform(runs, RunSummary::id), caches);
    }
    outputs.say(
        (dryRun ? "Would delete " : "Deleted ")
            + Words.count(runs.size(), "run")
            + " and "
            + Words.count(caches.size(), "cached item")
            + ".");
    return ExitCode.DONE;
  }
}
