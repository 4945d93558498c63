package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Gate;
import dev.benchline.compare.verdict.Thresholds;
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
      description = "Exit with 3 on any of: regression, suspect, failed, incomplete.")
  List<Gate> gates = new ArrayList<>();

  Thresholds thresholds(Project project) {
    return thresholdFlags.thresholds(project);
  }

  int exitCode(Comparisons comparisons, Outputs outputs) {
    List<Gate> tripped =
        gates.stream().distinct().filter(gate -> gate.isTrippedBy(comparisons)).toList();
    tripped.forEach(gate -> outputs.fail("--fail-on " + gate + " tripped"));
    return tripped.isEmpty() ? ExitCode.DONE : ExitCode.GATE_TRIPPED;
  }
}
