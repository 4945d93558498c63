package dev.benchline.cli;

import dev.benchline.compare.history.RunSummary;
import dev.benchline.core.store.Store;
import dev.benchline.report.Report;
import dev.benchline.report.view.HistoryView;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "history",
    header = "List the recorded runs, newest first.",
    footer = {"", "Example:", "  benchline history --limit 5"})
final class HistoryCommand implements Action {
  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "List at most this many runs. Default: all.")
  int limit = Integer.MAX_VALUE;

  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Store store = projectFlags.project(List.of()).store();
    Consumer<Report> printer = reportFlags.printer(context);
    List<RunSummary> runs =
        context.history(store).runs(projectFlags.machine, SuiteFlags.positive("--limit", limit));
    printer.accept(HistoryView.of("History in " + store.folder(), runs, List.of()));
    return ExitCode.DONE;
  }
}
