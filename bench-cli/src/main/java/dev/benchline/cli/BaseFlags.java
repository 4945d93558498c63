package dev.benchline.cli;

import dev.benchline.app.Settings;
import dev.benchline.compare.baseline.BaseFinder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where in history a run's base is. */
final class BaseFlags implements SettingFlags {
  @Option(
      names = "--base-branch",
      paramLabel = "NAME",
      description =
          "The branch to find the base on. Default: \"branch\" in benchline.toml, else the default branch.")
  @Nullable String branch;

  @Option(
      names = "--depth",
      converter = FlagValues.Positive.class,
      paramLabel = "N",
      description = "How many first parents to try for each series. Default: ${DEFAULT-VALUE}.")
  int depth = BaseFinder.DEFAULT_DEPTH;

  @Override
  public void applyTo(Settings settings, Context context) {
    settings.branch(branch).depth(depth);
  }
}
