package dev.benchline.report.view;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Sorts a review's rows into the tables that both the comment and the full report have. */
final class ReviewGroups {
  private static final String TIMINGS = "timings";
  private static final String RESULTS = "results";
  private static final String MEMORY = "memory";
  private static final String OTHERS = "other metrics";

  /** The metrics of a compilation, with their names in words. */
  static final ImmutableMap<String, String> COMPILATION =
      ImmutableMap.of(
          Series.COMPILE_TIME,
          "compile time",
          "dispatch-size",
          "dispatch size",
          Series.SIZE,
          "artifact size",
          "dispatches",
          "dispatch count");

  private static final ImmutableList<String> SUBJECTS =
      ImmutableList.<String>builder()
          .add(TIMINGS, RESULTS)
          .addAll(COMPILATION.values())
          .add(MEMORY, OTHERS)
          .build();

  private static final Comparator<Comparison> CONFIRMED_FIRST = comparing(row -> !row.confirmed());

  enum Kind {
    FAILED,
    REMOVED,
    REGRESSED,
    IMPROVED,
    INCONCLUSIVE,
    UNCOMPARED,
    SIMILAR
  }

  record Group(Kind kind, String title, List<Comparison> rows) {}

  private ReviewGroups() {}

  /** In the order of reading, without the empty ones. */
  static List<Group> of(List<Comparison> worstFirst) {
    ListMultimap<Kind, Comparison> byKind = Multimaps.index(worstFirst, ReviewGroups::kind);
    List<Group> groups = new ArrayList<>();
    groups.add(new Group(Kind.FAILED, "Failed", byKind.get(Kind.FAILED)));
    groups.add(new Group(Kind.REMOVED, "Removed", byKind.get(Kind.REMOVED)));
    for (String subject : SUBJECTS) {
      groups.add(
          new Group(
              Kind.REGRESSED,
              "Regressed " + subject,
              about(subject, byKind.get(Kind.REGRESSED)).sorted(CONFIRMED_FIRST).toList()));
      groups.add(
          new Group(
              Kind.IMPROVED,
              "Improved " + subject,
              about(subject, byKind.get(Kind.IMPROVED))
                  .sorted(CONFIRMED_FIRST.thenComparingDouble(Comparison::worsening))
                  .toList()));
    }
    groups.add(
        new Group(
            Kind.INCONCLUSIVE,
            "Inconclusive",
            byKind.get(Kind.INCONCLUSIVE).stream()
                .sorted(comparing(row -> !row.series().isMain()))
                .toList()));
    groups.add(
        new Group(
            Kind.UNCOMPARED,
            "New, or not compared",
            byKind.get(Kind.UNCOMPARED).stream()
                .sorted(comparing(row -> !row.series().isMain()))
                .toList()));
    for (String subject : SUBJECTS) {
      groups.add(
          new Group(
              Kind.SIMILAR,
              "Similar " + subject,
              about(subject, byKind.get(Kind.SIMILAR)).toList()));
    }
    return groups.stream().filter(group -> !group.rows.isEmpty()).toList();
  }

  static Kind kind(Comparison row) {
    return switch (row.verdict()) {
      case FAILED -> row.headFailed() ? Kind.FAILED : Kind.UNCOMPARED;
      case REMOVED -> Kind.REMOVED;
      case REGRESSED -> Kind.REGRESSED;
      case IMPROVED -> Kind.IMPROVED;
      case ADDED -> Kind.UNCOMPARED;
      case INCONCLUSIVE ->
          row.isSimilar() ? Kind.SIMILAR : row.isJudged() ? Kind.INCONCLUSIVE : Kind.UNCOMPARED;
      case UNCHANGED -> Kind.SIMILAR;
    };
  }

  /** True for a main figure, and where the group's title names the metric. */
  static boolean isMetricImplied(Group group, Series series) {
    boolean oneSubject =
        group.kind == Kind.REGRESSED || group.kind == Kind.IMPROVED || group.kind == Kind.SIMILAR;
    return series.isMain() || (oneSubject && COMPILATION.containsKey(series.metric()));
  }

  private static Stream<Comparison> about(String subject, List<Comparison> rows) {
    return rows.stream().filter(row -> subject(row.series()).equals(subject));
  }

  private static String subject(Series series) {
    if (series.isMain()) {
      return series.isTime() ? TIMINGS : RESULTS;
    }
    return series.metric().startsWith(Series.MEMORY)
        ? MEMORY
        : COMPILATION.getOrDefault(series.metric(), OTHERS);
  }
}
