package dev.benchline.report.pass;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.compare.pass.PassEffects;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.Words;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.report.Report;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The passes of one compile, with what each changed. On a page it is a browser of their diffs. */
@Internal
public final class PassEffectsView {
  private PassEffectsView() {}

  /** With {@code showIdle}, the tables also have the passes that changed nothing. */
  public static Report of(PassEffects effects, boolean showIdle) {
    IrDump dump = effects.dump();
    List<Section> tables = new ArrayList<>();
    ObjectNode json = Json.MAPPER.createObjectNode().put("language", dump.language());
    ArrayNode rows = json.putArray("passes");
    effects
        .functions()
        .forEach(
            (function, steps) -> {
              List<Integer> shown =
                  IntStream.range(0, steps.size())
                      .filter(i -> showIdle || steps.get(i).changed())
                      .boxed()
                      .toList();
              new Tables<>(shown)
                  .number("#", String::valueOf)
                  .name("Pass", i -> steps.get(i).pass())
                  .text("Change", Tone.PLAIN, i -> change(steps.get(i)))
                  .titled(
                      function
                          + ": "
                          + steps.stream()
                              .filter(step -> step.changed() && step.kind() != IrStep.Kind.INPUT)
                              .count()
                          + " of "
                          + Words.count(
                              steps.stream()
                                  .filter(step -> step.kind() != IrStep.Kind.INPUT)
                                  .count(),
                              "run")
                          + " changed it")
                  .ifPresent(tables::add);
              for (PassEffects.Step step : steps) {
                TextDiff diff = step.diff();
                if (step.kind() != IrStep.Kind.INPUT) {
                  rows.addObject()
                      .put("function", function)
                      .put("name", step.pass())
                      .put("changed", step.changed())
                      .put("added", diff == null ? 0 : diff.added())
                      .put("removed", diff == null ? 0 : diff.removed());
                }
              }
            });
    String lead =
        "%s: %s of passes, on %s"
            .formatted(
                dump.language(),
                Words.count(dump.passes().size(), "run"),
                Words.count(dump.functions().size(), "function"));
    return new Report(
        "Passes of " + dump.path(),
        List.of(
            new Section.Lead(lead, Tone.PLAIN),
            new Section.Figure("pass/browser.ftlh", new BrowserData(effects), tables)),
        new Report.Data(json, "passes", List.of("function", "name", "changed", "added", "removed")),
        effects.warnings());
  }

  static String change(PassEffects.Step step) {
    TextDiff diff = step.diff();
    if (diff == null) {
      return step.changed() ? "deleted a loop" : "none";
    } else if (diff.rows().isEmpty()) {
      return "not made yet";
    } else if (step.isFirstText()) {
      return (step.kind() == IrStep.Kind.LOOP ? "a loop of " : "")
          + Words.count(diff.rows().size(), "line");
    }
    return "+" + diff.added() + " -" + diff.removed();
  }
}
