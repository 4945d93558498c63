package dev.benchline.cli;

import dev.benchline.app.Archive;
import dev.benchline.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "changes",
    header = "Find the steps in history: where a series moved to a new level.",
    footer = {
      "",
      "Example:",
      "  benchline changes",
      "  benchline changes --accept 3f2a9c1 --note \"bounds checks are now on\""
    })
final class ChangesCommand implements Action {
  @Parameters(paramLabel = "BENCHMARK", description = "Only these; * stands for any text.")
  List<String> benchmarks = new ArrayList<>();

  @Option(names = "--all", description = "List every step, the accepted ones too.")
  boolean all;

  @Option(
      names = "--accept",
      paramLabel = "REV",
      description = "Stop raising the steps at this revision.")
  @Nullable String accepted;

  @Option(names = "--note", paramLabel = "TEXT", description = "Why; it is kept with the decision.")
  String note = "";

  @Option(
      names = "--reopen",
      paramLabel = "REV",
      description = "Raise the steps at this revision again.")
  @Nullable String reopened;

  @Mixin BranchFlags branchFlags;
  @Mixin HistoryFlags historyFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Consumer<Report> printer = reportFlags.printer(context);
    Archive history = context.benchline().history();
    if (accepted != null) {
      history.accept(accepted, benchmarks, note);
    }
    if (reopened != null) {
      history.reopen(reopened, benchmarks, note);
    }
    printer.accept(history.changes(benchmarks, all));
    return ExitCode.DONE;
  }
}
