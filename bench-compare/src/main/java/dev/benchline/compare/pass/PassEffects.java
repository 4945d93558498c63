package dev.benchline.compare.pass;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrStep;
import dev.benchline.core.pass.IrText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each pass of one compile changed.
 *
 * @param functions as many as fit the limit on lines, and at least one
 */
public record PassEffects(IrDump dump, Map<String, List<Step>> functions, List<String> warnings) {
  private static final int MAX_LINES = 500_000;

  /**
   * One run of a pass on a function.
   *
   * @param diff against the text before it, less noise; null if the pass was idle or printed
   *     nothing
   * @param exactDiff the same, of the texts as they were printed
   */
  public record Step(
      String pass,
      IrStep.Kind kind,
      boolean changed,
      boolean isFirstText,
      @Nullable TextDiff diff,
      @Nullable TextDiff exactDiff) {}

  /** With {@code exact}, a change of names or debug information counts as one. */
  public static PassEffects of(IrDump dump, boolean exact) {
    Map<String, List<IrDump.Effect>> shown = new LinkedHashMap<>();
    long lineCount = 0;
    for (String function : dump.functions().keySet()) {
      List<IrDump.Effect> effects = dump.effects(function, exact);
      lineCount += changedTexts(effects).mapToLong(IrText::lineCount).sum() / 2;
      if (lineCount <= MAX_LINES || shown.isEmpty()) {
        shown.put(function, effects);
      }
    }
    Map<IrText, List<String>> lines =
        IrText.load(shown.values().stream().flatMap(PassEffects::changedTexts).toList());
    List<String> warnings = new ArrayList<>(dump.warnings());
    if (shown.size() < dump.functions().size()) {
      warnings.add(
          "only the first "
              + shown.size()
              + " of "
              + dump.functions().size()
              + " functions are shown; choose others with --function");
    }
    return new PassEffects(
        dump,
        ImmutableMap.copyOf(Maps.transformValues(shown, effects -> steps(effects, lines, exact))),
        warnings);
  }

  private static Stream<IrText> changedTexts(List<IrDump.Effect> effects) {
    return effects.stream()
        .filter(IrDump.Effect::changed)
        .flatMap(
            effect ->
                Stream.concat(
                    Stream.ofNullable(effect.before()), Stream.ofNullable(effect.step().text())));
  }

  /**
   * What loop passes did to a function shows only when it is next printed whole, so that step is
   * named for them too.
   */
  private static List<Step> steps(
      List<IrDump.Effect> effects, Map<IrText, List<String>> lines, boolean exact) {
    List<Step> steps = new ArrayList<>();
    boolean afterLoops = false;
    for (IrDump.Effect effect : effects) {
      IrStep.Kind kind = effect.step().kind();
      steps.add(
          step(
              effect,
              afterLoops && kind == IrStep.Kind.WHOLE && effect.changed()
                  ? ", with the loop passes before it"
                  : "",
              lines,
              exact));
      afterLoops =
          kind != IrStep.Kind.WHOLE
              && (afterLoops || (effect.changed() && kind != IrStep.Kind.INPUT));
    }
    return steps;
  }

  private static Step step(
      IrDump.Effect effect, String company, Map<IrText, List<String>> lines, boolean exact) {
    IrStep step = effect.step();
    IrText text = step.text();
    if (text == null || !effect.changed()) {
      return new Step(step.pass(), step.kind(), effect.changed(), false, null, null);
    }
    // The loop that was printed last may be another one.
    boolean isFirst = effect.before() == null || step.kind() == IrStep.Kind.LOOP;
    IrText before = isFirst ? text : Objects.requireNonNull(effect.before());
    return new Step(
        step.pass() + company,
        step.kind(),
        true,
        isFirst,
        TextDiff.of(before, text, lines, exact),
        TextDiff.of(before, text, lines, true));
  }
}
