package dev.benchline.report.profile;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.benchline.compare.profile.HeatMap;
import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.View;
import dev.benchline.core.result.Unit;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's ranks by its steps: in colour on a page, and elsewhere as a table of the top ranks.
 */
final class HeatMaps {
  private static final int MAX_TEXT_STEPS = 8;
  private static final int MAX_PAGE_STEPS = 64;
  private static final int MAX_PAGE_RANKS = 1024;
  private static final double NOTABLE = 0.05;

  /** A ratio this far from 1 has the full colour. */
  private static final double SATURATED = Math.log(1.5);

  private HeatMaps() {}

  static Section of(HeatMap map, int top) {
    String subject =
        (map.view() == View.DEVICE ? "Compute time" : "Idle time")
            + " by rank and step, against "
            + (map.againstBase() ? "the base" : "the step's median");
    List<Integer> steps = mostUnusual(map.cells().columnMap(), MAX_PAGE_STEPS);
    List<Integer> ranks = mostUnusual(map.cells().rowMap(), MAX_PAGE_RANKS);
    Map<String, Object> page =
        Map.of(
            "title", subject + extent(map, ranks, steps),
            "steps", Lists.transform(steps, HeatMaps::stepTitle),
            "ranks",
                Lists.transform(
                    ranks,
                    rank ->
                        Map.of(
                            "number",
                            rank.toString(),
                            "cells",
                            Lists.transform(steps, step -> shaded(map.cells().get(rank, step))))));

    List<Integer> fewSteps = mostUnusual(map.cells().columnMap(), MAX_TEXT_STEPS);
    List<Integer> fewRanks = mostUnusual(map.cells().rowMap(), top);
    TableBuilder<Integer> table = new TableBuilder<>(fewRanks).number("Rank", String::valueOf);
    fewSteps.forEach(
        step ->
            table.column(
                stepTitle(step),
                Section.Column.Kind.NUMBER,
                rank -> plain(map.cells().get(rank, step))));
    return new Section.Figure(
        "html/heat-map.ftlh",
        page,
        table.titled(subject + extent(map, fewRanks, fewSteps)).stream().toList());
  }

  /** The rows or columns with the most unusual cells, in their own order. */
  private static List<Integer> mostUnusual(
      Map<Integer, Map<Integer, HeatMap.Cell>> lines, int most) {
    Map<Integer, Double> extremes =
        Maps.toMap(
            lines.keySet(),
            line ->
                requireNonNull(lines.get(line)).values().stream()
                    .mapToDouble(cell -> Math.abs(Math.log(cell.ratio())))
                    .max()
                    .orElse(0));
    return extremes.entrySet().stream()
        .sorted(Map.Entry.<Integer, Double>comparingByValue().reversed())
        .limit(most)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  private static String extent(HeatMap map, List<Integer> ranks, List<Integer> steps) {
    int allRanks = map.cells().rowKeySet().size();
    int allSteps = map.cells().columnKeySet().size();
    return (ranks.size() < allRanks ? " (top " + ranks.size() + " of " + allRanks + " ranks)" : "")
        + (steps.size() < allSteps ? " (top " + steps.size() + " of " + allSteps + " steps)" : "");
  }

  private static String stepTitle(int step) {
    return step == Profile.NO_STEP ? "Whole capture" : "Step " + step;
  }

  private static Section.Cell plain(HeatMap.@Nullable Cell cell) {
    if (cell == null) {
      return Section.Cell.of("");
    }
    Tone tone =
        Math.abs(cell.ratio() - 1) < NOTABLE ? Tone.PLAIN : cell.ratio() > 1 ? Tone.BAD : Tone.GOOD;
    return Section.Cell.of(
        ProfileTables.time((double) cell.nanos())
            + (tone == Tone.PLAIN
                ? ""
                : " (" + ChangeWords.of(cell.ratio(), Unit.NANOSECONDS) + ")"),
        tone);
  }

  private static Map<String, Object> shaded(HeatMap.@Nullable Cell cell) {
    double heat = cell == null ? 0 : Math.log(cell.ratio()) / SATURATED;
    return Map.of(
        "text",
        plain(cell).text(),
        "colour",
        heat > 0 ? "bad" : "accent",
        "percent",
        Math.round(Math.min(1, Math.abs(heat)) * 55));
  }
}
