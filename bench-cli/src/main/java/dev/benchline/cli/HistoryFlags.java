package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.MachineChoice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the commands that work on the history of all machines. */
final class HistoryFlags {
  @Mixin StoreFlags storeFlags = new StoreFlags();

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description = "Take only the machine of this name in history, and its devices. Default: all.")
  @Nullable String machine;

  Project project() {
    return storeFlags.project();
  }

  MachineChoice machine(History history) {
    return MachineChoice.of(machine, history);
  }
}
