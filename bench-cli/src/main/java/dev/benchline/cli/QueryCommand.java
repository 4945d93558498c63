package dev.benchline.cli;

import dev.benchline.compare.history.Queries;
import dev.benchline.report.Report;
import dev.benchline.report.view.AnswerView;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "query",
    header = "Ask history a question in SQL.",
    description =
        "The views are runs, measurements, samples and decisions; \"DESCRIBE runs\" lists a view's columns.",
    footer = {
      "",
      "Example:",
      "  benchline query \"SELECT revision, median FROM measurements WHERE benchmark = 'fft.fut'\""
    })
final class QueryCommand implements Action {
  @Parameters(paramLabel = "SQL", description = "One SELECT, in DuckDB's dialect.")
  String sql;

  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Consumer<Report> printer = reportFlags.printer(context);
    printer.accept(
        AnswerView.of(
            new Queries(context.history(projectFlags.project(List.of()).store())).select(sql)));
    return ExitCode.DONE;
  }
}
