package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where the store and the repository under test are. */
final class ProjectFlags {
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

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description = "The machine's name in history. Default: made from its hardware.")
  @Nullable String machine;

  Project project(List<String> suitePaths) {
    return Project.find(suitePaths, repository, store, machine);
  }
}
