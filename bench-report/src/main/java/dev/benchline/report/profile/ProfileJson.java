package dev.benchline.report.profile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableList;
import dev.benchline.compare.profile.HeatMap;
import dev.benchline.compare.profile.ProfileComparison;
import dev.benchline.compare.profile.ProfileResult;
import dev.benchline.compare.profile.ProfileSummary;
import dev.benchline.compare.profile.RankFinding;
import dev.benchline.compare.profile.Row;
import dev.benchline.compare.profile.RowKey;
import dev.benchline.compare.profile.Slice;
import dev.benchline.core.Json;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.Times;
import dev.benchline.core.profile.View;
import dev.benchline.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** Every row of a result, for programs and spreadsheets. */
final class ProfileJson {
  private static final ImmutableList<String> FIGURES =
      ImmutableList.of(
          "calls", "nanos", "inclusiveNanos", "meanNanos", "medianNanos", "minNanos", "maxNanos");

  private ProfileJson() {}

  static Report.Data of(ProfileResult result, String title) {
    ObjectNode json = Json.MAPPER.createObjectNode().put("title", title);
    ArrayNode views = json.putArray("views");
    ArrayNode rows = json.putArray("rows");
    for (ProfileSummary summary : result.summaries()) {
      ObjectNode view =
          views.addObject().put("view", summary.view().toString()).put("lead", summary.lead());
      write("", summary.slice(), summary.view(), view);
      summary.rows().forEach((key, times) -> write("", times, row(key, summary.view(), rows)));
    }
    for (ProfileComparison comparison : result.comparisons()) {
      ObjectNode view =
          views
              .addObject()
              .put("view", comparison.view().toString())
              .put("lead", comparison.lead())
              .put("likeForLike", comparison.isLikeForLike())
              .put("renumbered", comparison.renumbered());
      write("base", comparison.base(), comparison.view(), view);
      write("new", comparison.head(), comparison.view(), view);
      comparison
          .rows()
          .forEach(
              row ->
                  write(
                      row,
                      comparison.obstacle().isEmpty(),
                      row(row.key(), comparison.view(), rows)));
    }
    writeRanks(result, json);

    List<String> columns = new ArrayList<>(List.of("key", "scope", "view", "group"));
    if (result.summaries().isEmpty()) {
      columns.addAll(List.of("status", "deltaNanos", "ratio", "meanRatio"));
      FIGURES.forEach(
          figure -> columns.addAll(List.of(field("base", figure), field("new", figure))));
    } else {
      columns.addAll(FIGURES);
    }
    return new Report.Data(json, "rows", columns, "group");
  }

  private static ObjectNode row(RowKey key, View view, ArrayNode rows) {
    return rows.addObject()
        .put("key", key.label())
        .put("scope", key.scope())
        .put("view", view.toString())
        .put(
            "group",
            key.communication() ? "communication" : view == View.DEVICE ? "kernels" : "api");
  }

  private static void write(Row row, boolean complete, ObjectNode json) {
    json.put(
            "status",
            !complete
                ? "incomplete"
                : row.isAdded() ? "added" : row.isRemoved() ? "removed" : "matched")
        .put("deltaNanos", complete ? Long.valueOf(row.deltaNanos()) : null);
    json.set("ratio", number(complete ? row.ratio() : OptionalDouble.empty()));
    json.set("meanRatio", number(complete ? row.meanRatio() : OptionalDouble.empty()));
    write("base", row.base(), json);
    write("new", row.head(), json);
  }

  private static void write(String side, Times times, ObjectNode json) {
    json.put(field(side, "calls"), times.calls())
        .put(field(side, "nanos"), times.total())
        .put(field(side, "inclusiveNanos"), times.inclusive());
    json.set(field(side, "meanNanos"), number(times.mean()));
    json.set(field(side, "medianNanos"), number(times.median()));
    json.set(field(side, "minNanos"), number(times.min()));
    json.set(field(side, "maxNanos"), number(times.max()));
  }

  private static void write(String side, Slice slice, View view, ObjectNode json) {
    json.put(field(side, "name"), slice.name())
        .put(field(side, "cutShort"), slice.profile().isCutShort(view));
    json.set(field(side, "rank"), number(slice.rank()));
    json.set(field(side, "step"), number(slice.step()));
    slice.profile().steps().forEach(json.putArray(field(side, "steps"))::add);
  }

  private static void writeRanks(ProfileResult result, ObjectNode json) {
    ArrayNode findings = json.putArray("findings");
    for (RankFinding finding : result.findings()) {
      findings
          .addObject()
          .put("view", finding.view().toString())
          .put(
              "kind",
              CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, finding.kind().name()))
          .put("rank", finding.rank())
          .put("baseRank", finding.baseRank())
          .put("gap", finding.gap())
          .put("text", finding.text())
          .set("step", number(finding.step()));
    }
    ArrayNode ranks = json.putArray("ranks");
    for (HeatMap map : result.heatMaps()) {
      map.cells()
          .rowMap()
          .forEach(
              (rank, steps) ->
                  steps.forEach(
                      (step, cell) ->
                          ranks
                              .addObject()
                              .put("measure", map.view() == View.DEVICE ? "compute" : "idle")
                              .put("rank", rank)
                              .put("step", step == Profile.NO_STEP ? null : step)
                              .put("nanos", cell.nanos())
                              .put("ratio", cell.ratio())));
    }
  }

  private static String field(String side, String name) {
    return side.isEmpty() ? name : side + CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, name);
  }

  private static JsonNode number(OptionalDouble value) {
    return Json.number(value.orElse(Double.NaN));
  }

  private static JsonNode number(OptionalInt value) {
    return number(value.stream().asDoubleStream().findAny());
  }
}
