package dev.benchline.cli;

import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Gate;
import dev.benchline.report.Report;
import java.util.Optional;
import java.util.function.Consumer;

/** Saves and prints the result of {@code ab} or {@code vs}, and chooses the exit code. */
record PairedOutput(
    Optional<OutputFile> savedFile,
    Consumer<Report> printer,
    GateFlags gateFlags,
    Context context) {
  int finish(AbResult result) {
    savedFile.ifPresent(
        file -> context.attempt(() -> file.write(out -> AbFile.write(result, out))));
    printer.accept(context.benchline().report(result));
    int gated = gateFlags.exitCode(result.comparisons(), context.outputs());
    if (result.comparisons().head().run().interrupted()) {
      context.fail("not everything was compared");
      return gated;
    }
    return Gate.FAILED.isTrippedBy(result.comparisons()) ? ExitCode.BENCHMARK_FAILED : gated;
  }
}
