package dev.benchline.compare.profile;

import java.util.List;

/** All that was found in one capture, or between two. Each list has at most one entry a view. */
public record ProfileResult(
    String subject,
    List<RankFinding> findings,
    List<HeatMap> heatMaps,
    List<ProfileSummary> summaries,
    List<ProfileComparison> comparisons,
    List<String> warnings) {
  public ProfileResult {
    findings = List.copyOf(findings);
    heatMaps = List.copyOf(heatMaps);
    summaries = List.copyOf(summaries);
    comparisons = List.copyOf(comparisons);
    warnings = List.copyOf(warnings);
  }
}
