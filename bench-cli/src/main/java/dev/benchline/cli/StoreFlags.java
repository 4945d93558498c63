package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where the store and the repository under test are. */
final class StoreFlags {
  @Option(
      names = "--store",
      paramLabel = "DIR",
      description =
          "The store. Default: BENCHLINE_STORE, else .benchline at the repository's root or in the working folder.")
  @Nullable Path store;

  @Option(
      names = "--repo",
      paramLabel = "DIR",
      description = "The repository whose commits are the revisions. Default: the suite's.")
  @Nullable Path repository;

  Project project(List<String> suitePaths, @Nullable String machine) {
    return Project.find(suitePaths, repository, store, machine);
  }

  Project project() {
    return project(List.of(), null);
  }
}
