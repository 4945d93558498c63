package dev.benchline.core.result;

import dev.benchline.core.MayBeAbsent;
import java.util.regex.Pattern;

/**
 * What was measured. Parts that are not known are empty.
 *
 * @param id a full commit id of the repository under test, or any label
 * @param dirty true if tracked files differed from that commit, or the run depended on a file that
 *     it lacks
 * @param suite the suite's commit, where the suite is in another repository
 */
public record Revision(
    String id, @MayBeAbsent String branch, boolean dirty, @MayBeAbsent String suite) {
  public static final Revision UNKNOWN = label("");
  private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");

  public static Revision label(String id) {
    return new Revision(id, "", false, "");
  }

  public boolean isCommit() {
    return COMMIT.matcher(id).matches();
  }

  public String shortId() {
    return isCommit() ? id.substring(0, 10) : id;
  }

  public Revision withSuite(String commit) {
    return new Revision(id, branch, dirty, commit);
  }

  public Revision asDirty() {
    return new Revision(id, branch, true, suite);
  }

  public Revision onBranch(String otherBranch) {
    return new Revision(id, otherBranch, dirty, suite);
  }
}
