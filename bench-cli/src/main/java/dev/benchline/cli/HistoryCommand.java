package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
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
      paramLabel = "N",
      description = "List at most this many runs. Default: all.")
  int limit = Integer.MAX_VALUE;

  @Mixin BranchFlags branchFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project(List.of());
    Consumer<Report> printer = reportFlags.printer(context, project);
    History history = context.history(project.store());
    String machine = projectFlags.machine;
    List<RunSummary> runs = history.runs(machine, SuiteFlags.positive("--limit", limit));
    List<Stop> stops =
        branchFlags.mainLine(history, project).stops().stream()
            .filter(
                stop ->
                    machine == null
                        || stop.runs().stream().anyMatch(run -> run.machine().equals(machine)))
            .toList();
    List<Trend> trends =
        history
            .trends(
                stops.subList(Math.max(0, stops.size() - HistoryView.TREND_POINTS), stops.size()),
                project.config().renames())
            .stream()
            .filter(trend -> machine == null || trend.key().machine().startsWith(machine))
            .toList();
    printer.accept(
        HistoryView.of("History in " + project.store().folder(), runs, trends, List.of()));
    return ExitCode.DONE;
  }
}
