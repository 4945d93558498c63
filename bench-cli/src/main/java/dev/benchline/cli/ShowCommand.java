package dev.benchline.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "show",
    header = "Report one run, a saved ab result, or any results file.",
    footer = {"", "Example:", "  benchline show HEAD --output run.html"})
final class ShowCommand implements Action {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|REV",
      description =
          "A results file, a recorded revision, or the id of a run or an ab result; or the files of several shards.")
  List<String> names;

  @Mixin InputFlags inputFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    reportFlags.printer(context).accept(context.benchline().show(names));
    return ExitCode.DONE;
  }
}
