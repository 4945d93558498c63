package dev.benchline.compare.profile;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.benchline.core.profile.Capture;
import dev.benchline.core.profile.View;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a study has found so far. */
final class StudyNotes {
  private final ProfileComparer comparer;
  private final Set<View> views;
  private final List<Capture> captures;
  private final List<RankFinding> findings = new ArrayList<>();
  private final List<HeatMap> heatMaps = new ArrayList<>();
  private final List<ProfileSummary> summaries = new ArrayList<>();
  private final List<ProfileComparison> comparisons = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  StudyNotes(ProfileComparer comparer, Set<View> views, List<Capture> captures) {
    this.comparer = comparer;
    this.views = views;
    this.captures = captures;
    captures.forEach(
        capture ->
            capture.warnings().forEach(warning -> warnings.add(capture.name() + ": " + warning)));
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  boolean hasRankFindings() {
    return !findings.isEmpty();
  }

  void add(RankFinding finding, HeatMap heatMap) {
    findings.add(finding);
    heatMaps.add(heatMap);
  }

  void summarise(View view, Slice slice) {
    if (isShown(view, List.of(slice))) {
      ProfileSummary summary = comparer.summarise(view, slice);
      summaries.add(summary);
      comparer.caveat(view, List.of(slice)).ifPresent(warnings::add);
      if (summary.rows().isEmpty()) {
        warnings.add(slice.lack(view));
      }
    }
  }

  void compare(View view, Slice base, Slice head) {
    if (isShown(view, List.of(base, head))) {
      ProfileComparison comparison = comparer.compare(view, base, head);
      comparisons.add(comparison);
      comparer.caveat(view, List.of(base, head)).ifPresent(warnings::add);
      comparison
          .obstacle()
          .ifPresent(obstacle -> warnings.add(obstacle + ", so no difference is given"));
      if (base.stepCount() != head.stepCount()) {
        warnings.add(
            "the sides have different numbers of steps, "
                + base.stepCount()
                + " in base and "
                + head.stepCount()
                + " in new"
                + (comparison.differsInSteps() ? "; choose one with --step and --base-step" : ""));
      }
    }
  }

  /** A trace without kernels is worth a word, but a table of kernels has no host to miss. */
  private boolean isShown(View view, List<Slice> sides) {
    sides.forEach(
        side ->
            side.profile()
                .warnings()
                .forEach(
                    warning ->
                        warnings.add(
                            (captures.stream().anyMatch(Capture::isCluster)
                                    ? Slice.whole(side.name(), side.profile()).fullName()
                                    : side.name())
                                + ": "
                                + warning)));
    return views.size() == 1
        || view == View.DEVICE
        || sides.stream().anyMatch(side -> !side.profile().operations(view).isEmpty());
  }

  ProfileResult result() {
    String subject =
        Lists.reverse(captures).stream().map(Capture::name).collect(joining(" against "));
    return new ProfileResult(
        subject, findings, heatMaps, summaries, comparisons, List.copyOf(warnings));
  }
}
