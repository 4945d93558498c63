package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.RunFinder;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.report.Report;
import dev.benchline.report.view.ComparisonView;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "compare",
    header = "Compare two results files or recorded revisions.",
    footer = {"", "Example:", "  benchline compare main HEAD --output report.html"})
final class CompareCommand implements Action {
  @Parameters(
      index = "0",
      paramLabel = "BASE",
      description = "A results file, a recorded revision, or a run's id.")
  String baseName;

  @Parameters(index = "1", paramLabel = "NEW", description = "The same.")
  String headName;

  @Mixin GateFlags gateFlags;
  @Mixin InputFlags inputFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project(List.of());
    Consumer<Report> printer = reportFlags.printer(context);
    RunFinder finder = inputFlags.finder(context, project);
    Side head = finder.find(headName, project.machineName());
    Side base = finder.find(baseName, head.run().machine().name());
    Comparisons comparisons =
        new Comparer(gateFlags.thresholds(project), project.config().renames()).compare(base, head);
    printer.accept(ComparisonView.of(comparisons));
    return gateFlags.exitCode(comparisons, context.outputs());
  }
}
