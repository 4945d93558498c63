package dev.benchline.app;

import dev.benchline.app.config.Project;
import dev.benchline.core.result.Revision;
import org.jspecify.annotations.Nullable;

/**
 * What a result is recorded as. Null keeps what was found.
 *
 * @param revision a commit, or any label
 */
public record Attribution(@Nullable String revision, @Nullable String branch) {
  public static final Attribution AS_FOUND = new Attribution(null, null);

  Revision over(Revision known, Project project) {
    Revision named = known;
    if (revision != null) {
      String id = project.revision(revision);
      named = id.equals(known.id()) ? known : new Revision(id, "", false, known.suite());
    }
    return branch == null ? named : named.onBranch(branch);
  }
}
