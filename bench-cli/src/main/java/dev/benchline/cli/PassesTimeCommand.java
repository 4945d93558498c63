package dev.benchline.cli;

import dev.benchline.app.Artifacts;
import dev.benchline.compare.pass.PassChanges;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.result.Run;
import dev.benchline.report.Report;
import dev.benchline.report.pass.PassTimeView;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "time",
    header = "Rank passes by time, or find those that got slower.",
    footer = {"", "Example:", "  benchline passes time 'base-*.txt' 'new-*.txt'"})
final class PassesTimeCommand implements Action {
  @Parameters(
      index = "0",
      paramLabel = "LOG",
      description =
          "A log, a capture, or a folder or quoted wildcard of logs that repeat one compile.")
  String base;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NEW",
      description = "The same of the new side.")
  @Nullable String head;

  @Mixin FromFlag from = new FromFlag();

  @Option(names = "--sum", description = "Add a side's logs up, as the files of one build.")
  boolean sum;

  @Option(
      names = "--top",
      converter = FlagValues.Positive.class,
      paramLabel = "N",
      description = "The most rows of each table. Default: " + PassTimeView.USUAL_ROWS + ".")
  int top = PassTimeView.USUAL_ROWS;

  @Option(names = "--all", description = "List every pass.")
  boolean all;

  @Option(
      names = "--record",
      description = "Put the times of LOG into history, as metrics named pass.NAME.")
  boolean record;

  @Option(
      names = "--benchmark",
      paramLabel = "NAME",
      description = "What to record them under. Default: a capture's program.")
  @Nullable String benchmark;

  @Mixin RevisionFlags revisionFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    if (record && head != null) {
      throw new BenchlineException("--record takes one side; record each with its own --revision");
    }
    Consumer<Report> printer = reportFlags.printer(context);
    int maxRows = all ? Integer.MAX_VALUE : top;
    Artifacts artifacts = context.benchline().artifacts();
    List<PassLog> logs = artifacts.passLogs(base, sum);
    if (record) {
      Run run =
          context.benchline().recordPassTimes(base, sum, benchmark, revisionFlags.attribution());
      context
          .outputs()
          .messages()
          .println(
              "Recorded "
                  + run.measurements().size()
                  + " passes in "
                  + context.benchline().store().folder());
    }
    printer.accept(
        head == null
            ? PassTimeView.of(base, logs, maxRows)
            : PassTimeView.of(
                base, head, PassChanges.of(logs, artifacts.passLogs(head, sum)), maxRows));
    return ExitCode.DONE;
  }
}
