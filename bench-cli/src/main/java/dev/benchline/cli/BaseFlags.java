package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.baseline.BaseFinder;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where in history a run's base is. */
final class BaseFlags {
  @Option(
      names = "--base-branch",
      paramLabel = "NAME",
      description =
          "The branch to find the base on. Default: \"branch\" in benchline.toml, else the default branch.")
  @Nullable String branch;

  @Option(
      names = "--depth",
      converter = FlagValues.Positive.class,
      paramLabel = "N",
      description = "How many first parents to try for each series. Default: ${DEFAULT-VALUE}.")
  int depth = BaseFinder.DEFAULT_DEPTH;

  /** Takes the branch from CI, unless the flag names one. */
  void defaultTo(String foundBranch) {
    if (branch == null && !foundBranch.isEmpty()) {
      branch = foundBranch;
    }
  }

  /**
   * A file that does not say where and of what it was measured is taken to be of the checkout,
   * here.
   */
  Comparisons compareWithHistory(
      Side head, Context context, Project project, Thresholds thresholds) {
    Run run = head.run();
    Revision revision = run.revision();
    if (revision.id().isEmpty() && !project.store().holds(run.id())) {
      revision = project.checkedOut();
    }
    String machine =
        run.machine().name().isEmpty()
            ? project.machineName()
            : project.chosenMachineName().orElse(run.machine().name());
    BaseFinder finder =
        new BaseFinder(
            context.history(project.store()),
            project.repository().orElse(null),
            thresholds,
            project.config().renames());
    return finder.compare(
        new Side(head.label(), run.attributedTo(revision, machine)), project.branch(branch), depth);
  }
}
