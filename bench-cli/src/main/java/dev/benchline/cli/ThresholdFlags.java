package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.verdict.Threshold;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.Glob;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flag that says how large a change must be. */
final class ThresholdFlags {
  @Option(
      names = "--threshold",
      paramLabel = "[METRIC=]LIMIT",
      description =
          "The largest change to pass over, such as 10%%, 2ms or size=4KiB. The default metric is time.")
  List<String> limits = new ArrayList<>();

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
    return new Thresholds(rules, project.config().intentions());
  }
}
