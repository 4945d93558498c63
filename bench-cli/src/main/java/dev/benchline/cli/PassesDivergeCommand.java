package dev.benchline.cli;

import dev.benchline.compare.pass.Divergences;
import dev.benchline.report.Report;
import dev.benchline.report.pass.DivergenceView;
import java.nio.file.Path;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "diverge",
    header = "Name the first pass at which two builds part.",
    footer = {"", "Example:", "  benchline passes diverge base.log new.log"})
final class PassesDivergeCommand implements Action {
  @Parameters(
      index = "0",
      paramLabel = "BASE",
      description = "A log or folder with the IR after each pass, or a capture.")
  Path base;

  @Parameters(index = "1", paramLabel = "NEW", description = "The same of the new side.")
  Path head;

  @Mixin DumpFlags dumpFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Consumer<Report> printer = reportFlags.printer(context);
    Divergences divergences =
        Divergences.of(
            dumpFlags.read(context, base), dumpFlags.read(context, head), dumpFlags.strict);
    printer.accept(DivergenceView.of(base.toString(), head.toString(), divergences));
    return ExitCode.DONE;
  }
}
