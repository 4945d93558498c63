package dev.benchline.cli;

import dev.benchline.app.Attribution;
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

  Attribution attribution() {
    return new Attribution(revision, branch);
  }
}
