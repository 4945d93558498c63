package dev.benchline.cli;

import dev.benchline.app.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the commands that work as one machine. */
final class ProjectFlags implements SettingFlags {
  @Mixin StoreFlags storeFlags = new StoreFlags();

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description = "The machine's name in history. Default: made from its hardware.")
  @Nullable String machine;

  @Override
  public void applyTo(Settings settings, Context context) {
    settings.machine(machine);
  }
}
