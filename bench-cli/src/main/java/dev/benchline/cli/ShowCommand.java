package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.report.Report;
import dev.benchline.report.view.AbView;
import dev.benchline.report.view.RunView;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "show",
    header = "Report one run, a saved ab result, or any results file.",
    footer = {"", "Example:", "  benchline show HEAD --output run.html"})
final class ShowCommand implements Action {
  @Parameters(
      paramLabel = "FILE|REV",
      description = "A results file, a recorded revision, or the id of a run or an ab result.")
  String name;

  @Mixin InputFlags inputFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project(List.of());
    Consumer<Report> printer = reportFlags.printer(context);
    printer.accept(
        AbFile.find(name, project.store())
            .map(AbView::of)
            .orElseGet(
                () ->
                    RunView.of(
                        inputFlags
                            .finder(context, project)
                            .find(name, project.machineName())
                            .run())));
    return ExitCode.DONE;
  }
}
