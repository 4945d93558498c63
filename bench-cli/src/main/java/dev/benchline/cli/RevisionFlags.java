package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.core.result.Revision;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what a run is recorded as. */
final class RevisionFlags {
  @Option(
      names = "--revision",
      paramLabel = "REV",
      description = "Record as this commit, or under any label. Default: what is checked out.")
  @Nullable String revision;

  @Option(names = "--branch", paramLabel = "NAME", description = "Record as this branch.")
  @Nullable String branch;

  /** {@code known} with whatever the flags override. */
  Revision over(Revision known, Project project) {
    Revision named = known;
    if (revision != null) {
      String id = project.revision(revision);
      named = id.equals(known.id()) ? known : new Revision(id, "", false, known.suite());
    }
    return branch == null ? named : named.onBranch(branch);
  }
}
