package dev.benchline.report.pass;

import dev.benchline.compare.pass.PassEffects;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Internal;
import dev.benchline.core.Words;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.report.Report;
import dev.benchline.report.ReportJson;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The passes of one compile, with what each changed. On a page it is a browser of their diffs. */
@Internal
public final class PassEffectsView {
  private record PassJson(String function, String name, boolean changed, long added, long removed) {
    PassJson(String function, PassEffects.Step step, @Nullable TextDiff diff) {
      this(
          function,
          step.pass(),
          step.changed(),
          diff == null ? 0 : diff.added(),
          diff == null ? 0 : diff.removed());
    }
  }

  private record PassesJson(String language, List<PassJson> passes) {}

  private PassEffectsView() {}

  /** With {@code showIdle}, the tables also have the passes that changed nothing. */
  public static Report of(PassEffects effects, boolean showIdle) {
    IrDump dump = effects.dump();
    List<Section> tables = new ArrayList<>();
    List<PassJson> rows = new ArrayList<>();
    effects
        .functions()
        .forEach(
            (function, steps) -> {
              table(function, steps, showIdle).ifPresent(tables::add);
              runs(steps).forEach(step -> rows.add(new PassJson(function, step, step.diff())));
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
        ReportJson.data(new PassesJson(dump.language(), rows), "passes", PassJson.class),
        effects.warnings());
  }

  private static Optional<Section> table(
      String function, List<PassEffects.Step> steps, boolean showIdle) {
    List<Integer> shown =
        IntStream.range(0, steps.size())
            .filter(i -> showIdle || steps.get(i).changed())
            .boxed()
            .toList();
    long changes = runs(steps).filter(PassEffects.Step::changed).count();
    return new TableBuilder<>(shown)
        .number("#", String::valueOf)
        .name("Pass", i -> steps.get(i).pass())
        .text("Change", Tone.PLAIN, i -> change(steps.get(i)))
        .titled(
            "%s: %s of %s changed it"
                .formatted(function, changes, Words.count(runs(steps).count(), "run")));
  }

  private static Stream<PassEffects.Step> runs(List<PassEffects.Step> steps) {
    return steps.stream().filter(step -> step.kind() != IrStep.Kind.INPUT);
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
