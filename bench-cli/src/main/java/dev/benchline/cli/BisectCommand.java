package dev.benchline.cli;

import com.google.common.collect.ImmutableSet;
import dev.benchline.app.BisectRequest;
import dev.benchline.report.Report;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "bisect",
    header = "Find the commit behind a regression, with paired verdicts.",
    description = "After an interruption, the same command goes on where it was.",
    footer = {"", "Example:", "  benchline bisect benchmarks/fft.fut --good v1.2 --bad main"})
final class BisectCommand implements Action {
  private static final ImmutableSet<String> NOT_OF_THE_SEARCH =
      ImmutableSet.of(
          "--good",
          "--bad",
          "--explain",
          "--prove",
          "--prove-budget",
          "--format",
          "--output",
          "--verbose");

  @Option(
      names = "--good",
      required = true,
      paramLabel = "REV",
      description = "A commit from before the regression.")
  String good;

  @Option(
      names = "--bad",
      paramLabel = "REV",
      description = "A later commit that has it. Default: HEAD.")
  String bad = "HEAD";

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description =
          "The most time to spend measuring each commit; one that is undecided by then is skipped.")
  @Nullable Duration budget;

  @Mixin BuildFlags buildFlags;

  @Option(
      names = "--explain",
      description =
          "Then look inside the builds of the culprit and its parent, and say why it is slower.")
  boolean explain;

  @Option(
      names = "--prove",
      description =
          "Explain, and then find the hunk, flag or pass behind the culprit's regression by undoing it.")
  boolean prove;

  @Mixin ProofFlags proofFlags;
  @Mixin ResultFlags resultFlags;
  @Mixin ThresholdFlags thresholdFlags;
  @Mixin SuiteFlags suiteFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;
  @CommandLine.Spec CommandLine.Model.CommandSpec spec;

  @Override
  public int execute(Context context) {
    Consumer<Report> printer = reportFlags.printer(context);
    BisectRequest request =
        new BisectRequest(good, suiteFlags.paths)
            .bad(bad)
            .budget(budget)
            .explain(explain)
            .prove(prove)
            .proofBudget(proofFlags.budget)
            .allowDifferentResults(resultFlags.allowDifferent)
            .identity(new TypedCommand(spec).optionsWithout(NOT_OF_THE_SEARCH));
    buildFlags.fill(request);
    suiteFlags.fill(request, context);
    return context.cancellably(
        () -> {
          printer.accept(context.benchline().report(context.benchline().bisect(request)));
          return ExitCode.DONE;
        });
  }
}
