package dev.benchline.cli;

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

  @Mixin HistoryFlags historyFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    reportFlags.printer(context).accept(context.benchline().history().query(sql));
    return ExitCode.DONE;
  }
}
