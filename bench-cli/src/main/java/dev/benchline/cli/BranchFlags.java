package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.MainLine;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag of the commands that read one branch's history. */
final class BranchFlags {
  @Option(
      names = "--branch",
      paramLabel = "NAME",
      description =
          "The branch whose history to read. Default: \"branch\" in benchline.toml, else the default branch.")
  @Nullable String branch;

  MainLine mainLine(History history, Project project) {
    String name = project.branch(branch);
    return history.mainLine(project.repository().orElse(null), name);
  }
}
