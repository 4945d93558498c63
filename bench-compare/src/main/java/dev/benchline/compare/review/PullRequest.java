package dev.benchline.compare.review;

import java.util.regex.Pattern;

/**
 * The change under review. A part that is not known is 0 or empty.
 *
 * @param commit the author's latest commit
 * @param mergeCommit the temporary merge with the base branch that CI checked out in its place
 */
public record PullRequest(int number, String commit, String mergeCommit, String baseBranch) {
  public static final PullRequest UNKNOWN = new PullRequest(0, "", "", "");

  private static final Pattern COMMIT = Pattern.compile("(?i)[0-9a-f]{7,64}");

  /** True for a commit's id, whole or shortened, as against a label. */
  public static boolean isCommit(String revision) {
    return COMMIT.matcher(revision).matches();
  }

  /** True if {@code id} is the author's commit or the merge. Either may be shortened. */
  public boolean isAt(String id) {
    return isSame(id, commit) || isSame(id, mergeCommit);
  }

  /** What this lacks is taken from {@code other}. */
  public PullRequest or(PullRequest other) {
    return new PullRequest(
        number == 0 ? other.number : number,
        commit.isEmpty() ? other.commit : commit,
        mergeCommit.isEmpty() && (commit.isEmpty() || other.isAt(commit))
            ? other.mergeCommit
            : mergeCommit,
        baseBranch.isEmpty() ? other.baseBranch : baseBranch);
  }

  private static boolean isSame(String one, String other) {
    return isCommit(one)
        && isCommit(other)
        && one.regionMatches(true, 0, other, 0, Math.min(one.length(), other.length()));
  }
}
