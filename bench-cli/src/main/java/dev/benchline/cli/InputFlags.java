package dev.benchline.cli;

import dev.benchline.app.Settings;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flag of the commands that read results files. */
final class InputFlags implements SettingFlags {
  @Mixin FromFlag from = new FromFlag();

  @Option(
      names = "--higher-is-better",
      paramLabel = "NAME",
      description =
          "A benchmark, metric or unit in which more is better, where a file does not say; * stands for any text.")
  List<String> higherIsBetter = new ArrayList<>();

  @Option(
      names = "--lower-is-better",
      paramLabel = "NAME",
      description = "The same for one in which less is better.")
  List<String> lowerIsBetter = new ArrayList<>();

  @Override
  public void applyTo(Settings settings, Context context) {
    higherIsBetter.forEach(settings::higherIsBetter);
    lowerIsBetter.forEach(settings::lowerIsBetter);
  }
}
