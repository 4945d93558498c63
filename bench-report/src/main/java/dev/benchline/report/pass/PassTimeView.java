package dev.benchline.report.pass;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.benchline.compare.pass.PassChanges;
import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.core.Json;
import dev.benchline.core.Words;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.result.Unit;
import dev.benchline.report.Quantities;
import dev.benchline.report.Report;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.Tables;
import dev.benchline.report.table.TopRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** The pass timings of one side, or of two. */
public final class PassTimeView {
  /** The rows that people see unless they ask for more. The data has them all. */
  public static final int USUAL_ROWS = 20;

  private PassTimeView() {}

  /** The list holds repeats of one compile. */
  public static Report of(String name, List<PassLog> repeats, int maxRows) {
    PassLog log = PassLog.least(repeats);
    List<PassTime> passes = log.passes();
    List<PassTime> others = log.rows().stream().filter(row -> !row.kind().isStep()).toList();
    double sum = passes.stream().mapToDouble(PassTime::selfNanos).sum();
    List<Section> sections = new ArrayList<>();
    sections.add(
        new Section.Lead(
            "%s takes the most time: %s of %s"
                .formatted(passes.get(0).name(), time(passes.get(0).selfNanos()), time(sum)),
            Tone.PLAIN));
    sections.add(
        new Section.Facts(
            List.of(
                new Section.Item("Log", log.tool()),
                new Section.Item(
                    "Clock",
                    (log.hasCpuTime() ? "wall time, with CPU time beside it" : "wall time")
                        + (repeats.size() > 1 ? "; the least of " + repeats.size() + " logs" : "")),
                new Section.Item("Whole log", time(log.wholeNanos())))));
    table(passes, sum, maxRows, "Passes").ifPresent(sections::add);
    table(others, 0, Math.max(1, maxRows / 4), "Analyses, reading and writing")
        .ifPresent(sections::add);

    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("tool", log.tool())
            .put("clock", "wall")
            .put("logs", repeats.size());
    json.set("wholeNanos", Json.number(log.wholeNanos()));
    json.putArray("passes").addAll(Lists.transform(passes, PassTimeView::json));
    json.putArray("others").addAll(Lists.transform(others, PassTimeView::json));
    return new Report(
        "Pass times of " + name,
        sections,
        new Report.Data(
            json, "passes", List.of("name", "kind", "runs", "selfNanos", "totalNanos", "cpuNanos")),
        log.warnings());
  }

  private static Optional<Section> table(
      List<PassTime> rows, double sum, int maxRows, String title) {
    boolean nests = rows.stream().anyMatch(row -> row.totalNanos() != row.selfNanos());
    return TopRows.of(
        title + ", by self time",
        rows,
        rows.stream().limit(maxRows).toList(),
        some -> columns(some, sum, nests));
  }

  private static Tables<PassTime> columns(List<PassTime> rows, double sum, boolean nests) {
    return new Tables<>(rows)
        .name("Name", PassTime::name)
        .number("Runs", row -> runs(row.runs()))
        .number("Self", row -> time(row.selfNanos()))
        .number("Share", row -> sum == 0 ? "" : Magnitudes.percent(row.selfNanos() / sum))
        .number("Total", row -> nests ? time(row.totalNanos()) : "")
        .number("CPU", row -> row.cpuNanos().isPresent() ? time(row.cpuNanos().getAsDouble()) : "")
        .text(
            "Kind",
            Tone.MUTED,
            row -> row.kind() == PassTime.Kind.PASS ? "" : row.kind().toString());
  }

  private static ObjectNode json(PassTime pass) {
    ObjectNode json =
        Json.MAPPER.createObjectNode().put("name", pass.name()).put("kind", pass.kind().toString());
    json.set("runs", json(pass.runs()));
    json.set("selfNanos", Json.number(pass.selfNanos()));
    json.set("totalNanos", Json.number(pass.totalNanos()));
    return json.set("cpuNanos", Json.number(pass.cpuNanos().orElse(Double.NaN)));
  }

  private static JsonNode json(OptionalLong runs) {
    return Json.number(runs.isPresent() ? (double) runs.getAsLong() : Double.NaN);
  }

  public static Report of(String baseName, String headName, PassChanges changes, int maxRows) {
    List<PassChanges.Change> rows =
        changes.changes().stream()
            .filter(
                change -> change.gainedNanos() != 0 || !change.baseRuns().equals(change.headRuns()))
            .sorted(
                Comparator.comparing(
                        (PassChanges.Change change) -> change.mark() == PassChanges.Mark.NONE)
                    .thenComparing(change -> change.baseRuns().equals(change.headRuns()))
                    .thenComparing(change -> -Math.abs(change.gainedNanos())))
            .limit(maxRows)
            .sorted(Comparator.comparingDouble(change -> -change.gainedNanos()))
            .toList();
    List<Section> sections = new ArrayList<>(List.of(lead(changes)));
    sections.add(
        new Section.Facts(
            List.of(
                new Section.Item(
                    "Clock",
                    (changes.isCpuTime() ? "CPU" : "wall")
                        + " time, the least of %d and of %d logs"
                            .formatted(changes.baseRepeats(), changes.headRepeats())),
                new Section.Item(
                    "Whole log",
                    time(changes.base().wholeNanos())
                        + " → "
                        + time(changes.head().wholeNanos())
                        + " of wall time"))));
    TopRows.of(
            "Passes, by change of self time",
            changes.changes(),
            rows,
            some -> columns(some, changes))
        .ifPresent(sections::add);
    if (!changes.isConfirmed()) {
      sections.add(
          new Section.Paragraph(
              "This is a hint, not a verdict: that takes "
                  + PassChanges.REPEATS_TO_CONFIRM
                  + " logs a side, "
                  + (changes.isCpuTime()
                      ? "in a folder each."
                      : "with CPU time, which these logs lack.")));
    }
    return new Report(
        "Pass times of " + baseName + " and " + headName,
        sections,
        new Report.Data(
            json(changes),
            "passes",
            List.of(
                "name", "baseRuns", "newRuns", "baseNanos", "newNanos", "gainedNanos", "verdict")),
        changes.warnings());
  }

  private static Section lead(PassChanges changes) {
    List<PassChanges.Change> slower = changes.slower();
    if (slower.isEmpty()) {
      return new Section.Lead(
          "No pass " + (changes.isConfirmed() ? "is" : "seems") + " much slower",
          changes.isConfirmed() ? Tone.GOOD : Tone.PLAIN);
    }
    PassChanges.Change worst = slower.get(0);
    return new Section.Lead(
        "%s %s slower: %s → %s%s"
            .formatted(
                worst.name(),
                changes.isConfirmed() ? "is" : "may be",
                changes.isAdded(worst) ? "not run" : time(worst.baseNanos()),
                time(worst.headNanos()),
                slower.size() > 1
                    ? ", and so "
                        + (changes.isConfirmed() ? "are " : "may ")
                        + (slower.size() - 1)
                        + " more"
                    : ""),
        changes.isConfirmed() ? Tone.BAD : Tone.DOUBTFUL);
  }

  private static Section.Cell mark(PassChanges.Mark mark, boolean confirmed) {
    String word =
        mark == PassChanges.Mark.NONE
            ? ""
            : mark.name().toLowerCase(Locale.ROOT) + (confirmed ? "" : "?");
    return Section.Cell.of(
        word, !confirmed ? Tone.DOUBTFUL : mark == PassChanges.Mark.SLOWER ? Tone.BAD : Tone.GOOD);
  }

  private static ObjectNode json(PassChanges changes) {
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("tool", changes.base().tool())
            .put("clock", changes.isCpuTime() ? "cpu" : "wall")
            .put("confirmed", changes.isConfirmed());
    ArrayNode rows = json.putArray("passes");
    for (PassChanges.Change change : changes.changes()) {
      ObjectNode row = rows.addObject().put("name", change.name());
      row.set("baseRuns", json(change.baseRuns()));
      row.set("newRuns", json(change.headRuns()));
      row.set("baseNanos", Json.number(changes.isAdded(change) ? Double.NaN : change.baseNanos()));
      row.set("newNanos", Json.number(changes.isRemoved(change) ? Double.NaN : change.headNanos()));
      row.set(
          "gainedNanos",
          Json.number(
              changes.isAdded(change) || changes.isRemoved(change)
                  ? Double.NaN
                  : change.gainedNanos()));
      row.put("verdict", change.mark().name().toLowerCase(Locale.ROOT));
    }
    return json;
  }

  private static String runs(OptionalLong runs) {
    return runs.isPresent() ? Long.toString(runs.getAsLong()) : "";
  }

  /** Most of these clocks are far coarser than a microsecond. */
  private static String time(double nanos) {
    return nanos == 0 ? "0" : Quantities.time(nanos);
  }

  private static Tables<PassChanges.Change> columns(
      List<PassChanges.Change> rows, PassChanges changes) {
    return new Tables<>(rows)
        .name("Pass", PassChanges.Change::name)
        .number("Base", change -> changes.isAdded(change) ? "" : time(change.baseNanos()))
        .number("New", change -> changes.isRemoved(change) ? "" : time(change.headNanos()))
        .number(
            "Change",
            change ->
                changes.isAdded(change)
                    ? "added"
                    : changes.isRemoved(change)
                        ? "removed"
                        : (change.gainedNanos() < 0 ? "-" : "+")
                            + time(Math.abs(change.gainedNanos())))
        .number(
            "Relative",
            change ->
                change.baseNanos() == 0 || change.headNanos() == 0
                    ? ""
                    : ChangeWords.of(change.headNanos() / change.baseNanos(), Unit.NANOSECONDS))
        .number("Runs", change -> Words.change(runs(change.baseRuns()), runs(change.headRuns())))
        .column(
            "",
            Section.Column.Kind.TEXT,
            change ->
                mark(
                    changes.isRemoved(change) ? PassChanges.Mark.NONE : change.mark(),
                    changes.isConfirmed()));
  }
}
