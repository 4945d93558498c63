package dev.benchline.cli;

import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.report.Report;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "compare",
    header = "Compare two results files or recorded revisions, or one with its base in history.",
    footer = {
      "",
      "Example:",
      "  benchline compare main HEAD --output report.html",
      "  benchline compare pull-request.json"
    })
final class CompareCommand implements Action {
  @Parameters(
      arity = "1..2",
      paramLabel = "[BASE] NEW",
      hideParamSyntax = true,
      description = "Each a results file, a recorded revision, or a run's id.")
  List<String> names;

  @Mixin BaseFlags baseFlags;
  @Mixin GateFlags gateFlags;
  @Mixin InputFlags inputFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Consumer<Report> printer = reportFlags.printer(context);
    Comparisons comparisons =
        context
            .benchline()
            .compare(names.size() == 1 ? null : names.get(0), names.get(names.size() - 1));
    gateFlags.requireFitFor(comparisons);
    printer.accept(context.benchline().report(comparisons));
    return gateFlags.exitCode(comparisons, context.outputs());
  }
}
