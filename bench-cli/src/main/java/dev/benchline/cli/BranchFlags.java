package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.change.BranchHistory;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.MachineChoice;
import dev.benchline.compare.history.MainLine;
import dev.benchline.compare.verdict.Thresholds;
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

  BranchHistory read(History history, Project project, MachineChoice machine) {
    return BranchHistory.read(
        history,
        mainLine(history, project),
        machine,
        new Thresholds(project.config().thresholds()),
        project.config().renames());
  }
}
