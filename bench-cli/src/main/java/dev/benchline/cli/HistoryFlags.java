package dev.benchline.cli;

import dev.benchline.app.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the commands that work on the history of all machines. */
final class HistoryFlags implements SettingFlags {
  @Mixin StoreFlags storeFlags = new StoreFlags();

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description = "Take only the machine of this name in history, and its devices. Default: all.")
  @Nullable String machine;

  @Override
  public void applyTo(Settings settings, Context context) {
    settings.machine(machine);
  }
}
