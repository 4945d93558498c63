package dev.benchline.cli;

import dev.benchline.app.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that overrides the recognition of a file's format. */
final class FromFlag implements SettingFlags {
  @Option(
      names = "--from",
      paramLabel = "NAME",
      description = "Read files as this format, instead of recognising it.")
  @Nullable String format;

  @Override
  public void applyTo(Settings settings, Context context) {
    settings.inputFormat(format);
  }
}
