package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.change.BranchHistory;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.MachineChoice;
import dev.benchline.compare.history.Stop;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Words;
import dev.benchline.report.site.SiteContent;
import dev.benchline.report.site.SiteWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "site",
    header = "Write history as a site of plain files, for a browser or any static host.",
    footer = {"", "Example:", "  benchline site public"})
final class SiteCommand implements Action {
  @Parameters(
      paramLabel = "DIR",
      description = "Where to write it. Files that are not the site's are left alone.")
  Path folder;

  @Option(
      names = "--samples",
      converter = FlagValues.NotNegative.class,
      paramLabel = "N",
      description =
          "Include the samples of the newest N revisions. Default: as many as hold 250,000 results.")
  @Nullable Integer sampledRevisions;

  @Mixin UncommittedFlag uncommitted;
  @Mixin BranchFlags branchFlags;
  @Mixin HistoryFlags historyFlags;

  @Override
  public int execute(Context context) {

    Project project = historyFlags.project();
    SiteWriter writer =
        new SiteWriter(folder, project.config().site(), context.outputs()::warn)
            .includeUncommitted(uncommitted.included)
            .redaction(project.redaction());
    History history = context.history(project.store());
    MachineChoice machine = historyFlags.machine(history);
    BranchHistory found = branchFlags.read(history, project, machine);
    if (found.trends().isEmpty() && machine.doubt().isPresent()) {
      throw new BenchlineException(machine.doubt().get());
    }
    found.warnings().forEach(context.outputs()::warn);
    List<Stop> stops = found.changes().stops();
    Path index =
        writer.write(
            new SiteContent(
                project.store(),
                found.trends(),
                found.changes(),
                project.subjects(stops.stream()),
                project.config().renames(),
                found.warnings()),
            sampledRevisions);
    context
        .outputs()
        .say(
            found.trends().size()
                + " series over "
                + Words.count(stops.size(), "revision")
                + ": "
                + index.toUri());
    return ExitCode.DONE;
  }
}
