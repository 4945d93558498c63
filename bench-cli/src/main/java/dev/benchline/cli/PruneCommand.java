package dev.benchline.cli;

import dev.benchline.app.Archive;
import dev.benchline.core.Words;
import java.time.Duration;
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

    Archive.Pruned pruned =
        context.benchline().history().prune(Duration.ofDays(days), cachesOnly, dryRun);
    Outputs outputs = context.outputs();
    pruned
        .runs()
        .forEach(
            run ->
                outputs.say(
                    "run "
                        + run.id()
                        + " "
                        + (run.revision().dirty()
                            ? "of uncommitted changes"
                            : "of the branch " + run.revision().branch())));

    outputs.say(
        (dryRun ? "Would delete " : "Deleted ")
            + Words.count(pruned.runs().size(), "run")
            + " and "
            + Words.count(pruned.caches().size(), "cached item")
            + ".");
    return ExitCode.DONE;
  }
}
