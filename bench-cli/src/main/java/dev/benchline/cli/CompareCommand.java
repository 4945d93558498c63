package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.RunFinder;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.report.Report;
import dev.benchline.report.view.ComparisonView;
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
    Project project = projectFlags.project();
    Consumer<Report> printer = reportFlags.printer(context, project);
    RunFinder finder = inputFlags.finder(context, project);
    Side head = finder.find(names.get(names.size() - 1), project.machineName());
    Thresholds thresholds = gateFlags.thresholds(project);
    Comparisons comparisons =
        names.size() == 1
            ? baseFlags.compareWithHistory(head, context, project, thresholds)
            : new Comparer(thresholds, project.config().renames())
                .compare(finder.findBase(names.get(0), head.run()), head);
    gateFlags.requireFitFor(comparisons);
    printer.accept(ComparisonView.of(comparisons));
    return gateFlags.exitCode(comparisons, context.outputs());
  }
}
