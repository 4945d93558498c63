package dev.benchline.compare.verdict;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import java.util.regex.Pattern;

/** One of the two things compared, under the name that the user knows it by. */
public record Side(String label, Run run) {
  @Internal public static final String WORKING_TREE = "the working tree";

  /** Stands in for the base where history has none. */
  @Internal
  public static final Side NONE =
      new Side("no base", Run.builder("none", Run.OWN_TOOL, Run.UNDATED).build());

  /** The label of a side of {@code ab} is the {@code KEY=VALUE} words that chose it. */
  private static final Pattern REVISION_WORD = Pattern.compile("(?<![^ ])('rev=[^']*'|rev=[^ ]*)");

  /** True if it is the working tree or a revision, with no flags or other settings of its own. */
  @Internal
  public boolean isPlainRevision() {
    return label.equals(WORKING_TREE) || REVISION_WORD.matcher(label).matches();
  }

  /** The label, with the commit that was measured in place of a name such as HEAD. */
  @Internal
  public String pinnedLabel() {
    Revision revision = run.revision();
    if (!revision.isCommit() || revision.dirty()) {
      return label;
    }
    return label.equals(WORKING_TREE)
        ? label + " at " + revision.shortId()
        : REVISION_WORD.matcher(label).replaceAll("rev=" + revision.shortId());
  }
}
