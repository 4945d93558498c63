package dev.benchline.report.view;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.compare.change.Changes;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.Words;
import dev.benchline.core.result.RunJson;
import dev.benchline.report.Quantities;
import dev.benchline.report.Report;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The steps of history, newest first. */
@Internal
public final class ChangesView {
  private static final ImmutableList<String> COLUMNS =
      ImmutableList.of(
          "revision",
          "previous",
          "benchmark",
          "dataset",
          "backend",
          "variant",
          "metric",
          "machine",
          "unit",
          "before",
          "after",
          "ratio",
          "worse",
          "method",
          "accepted",
          "note");
  private static final int POINTS_EACH_SIDE = 12;
  private static final int GROUPS_SHOWN = 20;
  private static final int STEPS_SHOWN = 8;

  private final Changes changes;
  private final Map<SeriesKey, Trend> trends;
  private final Map<String, String> subjects;

  /** {@code subjects} has the first lines of the commits' messages. */
  public ChangesView(Changes changes, List<Trend> trends, Map<String, String> subjects) {
    this.changes = changes;
    this.trends = Maps.uniqueIndex(trends, Trend::key);
    this.subjects = subjects;
  }

  /**
   * Unless {@code all} is set, accepted steps are left out, and people see only the newest and
   * largest.
   */
  public Report of(Predicate<Step> wanted, boolean all, List<String> warnings) {
    List<Changes.Group> groups =
        changes.groups(wanted.and(step -> all || changes.note(step).isEmpty()));
    List<Step> steps = groups.stream().flatMap(group -> group.steps().stream()).toList();
    List<Section> sections =
        new ArrayList<>(
            List.of(
                lead(
                    steps,
                    groups.size(),
                    changes.steps().stream()
                        .filter(wanted)
                        .filter(step -> changes.note(step).isPresent())
                        .count())));
    int shown = 0;
    for (Changes.Group group : Iterables.limit(groups, all ? groups.size() : GROUPS_SHOWN)) {
      List<Step> rows = group.steps().stream().limit(all ? Long.MAX_VALUE : STEPS_SHOWN).toList();
      table(rows, title(group) + Words.share(rows.size(), group.steps().size()))
          .ifPresent(sections::add);
      shown += rows.size();
    }
    if (shown < steps.size()) {
      sections.add(
          new Section.Paragraph(
              "Not listed: "
                  + Words.count(steps.size() - shown, "step")
                  + ". --all lists every one."));
    }
    if (steps.stream().anyMatch(step -> step.isWorse() && changes.note(step).isEmpty())) {
      sections.add(
          new Section.Paragraph(
              "\"benchline bisect PATH --good REV --bad REV\" confirms a step and finds its commit; \"benchline changes --accept REV --note TEXT\" closes it."));
    }
    ObjectNode json = Json.MAPPER.createObjectNode();
    ArrayNode rows = json.putArray("changes");
    steps.forEach(step -> write(step, rows.addObject()));
    return new Report("Changes", sections, new Report.Data(json, "changes", COLUMNS), warnings);
  }

  private Section lead(List<Step> steps, int groups, long accepted) {
    long worse = steps.stream().filter(Step::isWorse).count();
    String searched =
        Words.count(changes.stops().size(), "revision") + " of " + trends.size() + " series";
    String text =
        steps.isEmpty()
            ? "No open step in "
                + searched
                + "."
                + (changes.stops().size() < 10
                    ? " A step in a timing shows with five revisions on each side of it."
                    : "")
            : Words.count(steps.size(), "step")
                + " at "
                + Words.count(groups, "place")
                + " in "
                + searched
                + ": "
                + worse
                + " worse, "
                + (steps.size() - worse)
                + " better.";
    return new Section.Lead(
        text + (accepted > 0 ? " Accepted: " + accepted + "." : ""),
        worse > 0 ? Tone.DOUBTFUL : Tone.PLAIN);
  }

  private String title(Changes.Group group) {
    Stop last = changes.stops().get(group.to());
    return (changes.stops().get(group.from()).shortName()
            + ".."
            + last.shortName()
            + " "
            + subjects.getOrDefault(last.revision(), ""))
        .strip();
  }

  private Optional<Section> table(List<Step> steps, String title) {
    boolean machines = trends.keySet().stream().map(SeriesKey::machine).distinct().count() > 1;
    return new Tables<>(steps)
        .linkedSeries(Step::key)
        .name("Metric", step -> step.key().series().isMain() ? "" : step.key().series().metric())
        .name("Machine", step -> machines ? step.key().machine() : "")
        .number("Before", step -> Quantities.of(step.before(), step.key().unit()))
        .number("After", step -> Quantities.of(step.after(), step.key().unit()))
        .column(
            "Change",
            Section.Column.Kind.NUMBER,
            step ->
                Section.Cell.of(
                    Quantities.change(step.ratio()) + (step.isWorse() ? " worse" : " better"),
                    step.isWorse() ? Tone.BAD : Tone.GOOD))
        .text("As measured", Tone.PLAIN, this::sparkline)
        .text("Note", Tone.MUTED, step -> note(changes, step))
        .titled(title);
  }

  private String sparkline(Step step) {
    Trend trend = requireNonNull(trends.get(step.key()));
    int at = trend.pointFrom(step.to());
    return Sparklines.of(trend, at - POINTS_EACH_SIDE, at + POINTS_EACH_SIDE);
  }

  /** What else changed with a step, and what it was accepted with. */
  @Internal
  public static String note(Changes changes, Step step) {
    List<String> notes = new ArrayList<>(changes.circumstances(step));
    changes
        .note(step)
        .ifPresent(note -> notes.add(note.isEmpty() ? "accepted" : "accepted: " + note));
    return String.join("; ", notes);
  }

  private void write(Step step, ObjectNode json) {
    RunJson.write(step.key().series(), json);
    json.put("machine", step.key().machine()).put("unit", step.key().unit().name());
    json.put("revision", changes.stops().get(step.to()).revision())
        .put("previous", changes.stops().get(step.from()).revision());
    json.set("before", Json.number(step.before()));
    json.set("after", Json.number(step.after()));
    json.set("ratio", Json.number(step.ratio()));
    json.put("worse", step.isWorse())
        .put("method", step.method().toString())
        .put("accepted", changes.note(step).isPresent())
        .put("note", changes.note(step).orElse(""));
    changes.circumstances(step).forEach(json.putArray("caveats")::add);
  }
}
