package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Gate;
import dev.benchline.compare.verdict.Threshold;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.Glob;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that decide verdicts, and what they do to the exit code. */
final class GateFlags {
  @Option(
      names = "--threshold",
      paramLabel = "[METRIC=]LIMIT",
      description =
          "The largest change to pass over, such as 10%%, 2ms or size=4KiB. The default metric is time.")
  List<String> limits = new ArrayList<>();

  @Option(
      names = "--fail-on",
      split = ",",
      paramLabel = "GATE",
      description = "Exit with 3 on any of: regression, suspect, failed, incomplete.")
  List<Gate> gates = new ArrayList<>();

  Thresholds thresholds(Project project) {
    List<Thresholds.Rule> rules = new ArrayList<>();
    for (String limit : limits) {
      int equals = limit.lastIndexOf('=');
      Glob metric = new Glob(equals < 0 ? Series.TIME : limit.substring(0, equals));
      rules.add(
          new Thresholds.Rule(
              Glob.ANY, Glob.ANY, metric, Threshold.parse(limit.substring(equals + 1))));
    }
    rules.addAll(project.config().thresholds());
    return new Thresholds(rules);
  }

  int exitCode(Comparisons comparisons, Outputs outputs) {
    List<Gate> tripped =
        gates.stream().distinct().filter(gate -> gate.isTrippedBy(comparisons)).toList();
    tripped.forEach(gate -> outputs.fail("--fail-on " + gate + " tripped"));
    return tripped.isEmpty() ? ExitCode.DONE : ExitCode.GATE_TRIPPED;
  }
}
