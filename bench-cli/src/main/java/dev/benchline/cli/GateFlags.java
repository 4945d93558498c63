package dev.benchline.cli;

import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Gate;
import dev.benchline.core.BenchlineException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that decide verdicts, and what they do to the exit code. */
final class GateFlags {
  @Mixin ThresholdFlags thresholdFlags;

  @Option(
      names = "--fail-on",
      split = ",",
      paramLabel = "GATE",
      description =
          "Exit with 3 on any of: regression, suspect, failed, incomplete, removed, or all, which is every gate but suspect.")
  List<Gate> gates = new ArrayList<>();

  private List<Gate> chosen() {
    return gates.stream().flatMap(gate -> gate.parts().stream()).distinct().toList();
  }

  /** Refuses a gate that would stay green however slow the new side is. */
  void requireFitFor(Comparisons comparisons) {
    if (chosen().contains(Gate.REGRESSION)
        && !chosen().contains(Gate.SUSPECT)
        && comparisons.rows().stream().anyMatch(Comparison::isUnconfirmable)) {
      throw new BenchlineException(
          "--fail-on "
              + (gates.contains(Gate.ALL) ? Gate.ALL : Gate.REGRESSION)
              + " stops only confirmed regressions, and timings of separate runs can never be confirmed. Add the gate suspect, or measure with \"benchline ab\"");
    }
  }

  int exitCode(Comparisons comparisons, Outputs outputs) {
    List<Gate> tripped = chosen().stream().filter(gate -> gate.isTrippedBy(comparisons)).toList();
    tripped.forEach(gate -> outputs.fail("--fail-on " + gate + " tripped"));
    return tripped.isEmpty() ? ExitCode.DONE : ExitCode.GATE_TRIPPED;
  }
}
