package dev.benchline.cli;

import dev.benchline.app.Settings;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flag that says how large a change must be. */
final class ThresholdFlags implements SettingFlags {
  @Option(
      names = "--threshold",
      paramLabel = "[METRIC=]LIMIT",
      description =
          "The largest change to pass over, such as 10%%, 2ms or size=4KiB. The default metric is time.")
  List<String> limits = new ArrayList<>();

  @Override
  public void applyTo(Settings settings, Context context) {
    limits.forEach(settings::threshold);
  }
}
