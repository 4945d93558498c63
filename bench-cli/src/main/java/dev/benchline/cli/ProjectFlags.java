package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the commands that work as one machine. */
final class ProjectFlags {
  @Mixin StoreFlags storeFlags = new StoreFlags();

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description = "The machine's name in history. Default: made from its hardware.")
  @Nullable String machine;

  Project project(List<String> suitePaths) {
    return storeFlags.project(suitePaths, machine);
  }

  Project project() {
    return project(List.of());
  }
}
