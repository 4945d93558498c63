package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.Housekeeping;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.core.BenchlineException;
import dev.benchline.report.Quantities;
import java.io.PrintWriter;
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
    description = "The runs of the main line are never deleted.",
    footer = {"", "Example:", "  benchline prune --days 14 --dry-run"})
final class PruneCommand implements Action {
  @Option(
      names = "--days",
      paramLabel = "N",
      description = "Keep what was made or used in this many days. Default: ${DEFAULT-VALUE}.")
  int days = 30;

  @Option(names = "--caches-only", description = "Delete no run.")
  boolean cachesOnly;

  @Option(names = "--dry-run", description = "Only say what would be deleted.")
  boolean dryRun;

  @Mixin BranchFlags branchFlags;
  @Mixin ProjectFlags projectFlags;

  @Override
  public int execute(Context context) {
    if (days < 0) {
      throw new BenchlineException("--days must be at least 0, not " + days);
    }
    Project project = projectFlags.project(List.of());
    Instant cutoff = Instant.now().minus(Duration.ofDays(days));
    History history = context.history(project.store());
    Housekeeping housekeeping = new Housekeeping(history);
    List<RunSummary> runs =
        cachesOnly
            ? List.of()
            : housekeeping.sideRuns(
                project.repository().orElse(null), branchFlags.mainLine(history, project), cutoff);
    List<Path> caches = housekeeping.unusedCaches(cutoff);
    PrintWriter out = new PrintWriter(context.outputs().results(), true, UTF_8);
    runs.forEach(
        run ->
            out.println(
                "run "
                    + run.id()
                    + " "
                    + (run.revision().dirty()
                        ? "of uncommitted changes"
                        : "of the branch " + run.revision().branch())));
    if (!dryRun) {
      housekeeping.prune(Lists.transform(runs, RunSummary::id), caches);
    }
    out.println(
        (dryRun ? "Would delete " : "Deleted ")
            + Quantities.count(runs.size(), "run")
            + " and "
            + Quantities.count(caches.size(), "cached item")
            + ".");
    return ExitCode.DONE;
  }
}
