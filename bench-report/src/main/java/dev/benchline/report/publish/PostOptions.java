package dev.benchline.report.publish;

/**
 * How to post.
 *
 * @param onlyChanges makes no new comment if nothing changed; an earlier one is still corrected
 * @param paste also stores the full report as a gist or a snippet
 * @param reportUrl where the full report is already; empty if nowhere
 * @param author whose comment to update; empty to ask the forge
 * @param seriesUrl what a series' id is appended to; empty where there is no site
 */
public record PostOptions(
    boolean onlyChanges, boolean paste, String reportUrl, String author, String seriesUrl) {
  public static final PostOptions DEFAULT = new PostOptions(false, false, "", "", "");
}
