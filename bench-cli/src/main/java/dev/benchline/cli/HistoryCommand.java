package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.MachineChoice;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.report.Report;
import dev.benchline.report.view.HistoryView;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "history",
    header = "List the recorded runs, newest first, and each series' recent course.",
    footer = {"", "Example:", "  benchline history --limit 5"})
final class HistoryCommand implements Action {
  @Option(
      names = "--limit",
      converter = FlagValues.Positive.class,
      paramLabel = "N",
      description = "List at most this many runs. Default: all.")
  int limit = Integer.MAX_VALUE;

  @Mixin BranchFlags branchFlags;
  @Mixin HistoryFlags historyFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Project project = historyFlags.project();
    Consumer<Report> printer = reportFlags.printer(context, project);
    History history = context.history(project.store());
    MachineChoice machine = historyFlags.machine(history);
    List<RunSummary> runs = history.runs(historyFlags.machine, limit);
    List<Stop> stops =
        branchFlags.mainLine(history, project).stops().stream().filter(machine::mayBeAt).toList();
    List<Stop> recent =
        stops.subList(Math.max(0, stops.size() - HistoryView.TREND_POINTS), stops.size());
    List<Trend> trends = machine.among(history.trends(recent, project.config().renames()));
    List<String> warnings = trends.isEmpty() ? machine.doubt().stream().toList() : List.of();
    printer.accept(
        HistoryView.of("History in " + project.store().folder(), runs, trends, warnings));
    return ExitCode.DONE;
  }
}
