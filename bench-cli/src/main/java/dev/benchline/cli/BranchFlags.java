package dev.benchline.cli;

import dev.benchline.app.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag of the commands that read one branch's history. */
final class BranchFlags implements SettingFlags {
  @Option(
      names = "--branch",
      paramLabel = "NAME",
      description =
          "The branch whose history to read. Default: \"branch\" in benchline.toml, else the default branch.")
  @Nullable String branch;

  @Override
  public void applyTo(Settings settings, Context context) {
    settings.branch(branch);
  }
}
