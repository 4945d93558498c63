package dev.benchline.report.pass;

import dev.benchline.compare.pass.PassEffects;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Internal;
import dev.benchline.report.ReportJson;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the script of the pass browser is given. Most lines recur from pass to pass, so each is
 * written once and referred to by number.
 */
@Internal
public record BrowserData(PassEffects effects) {
  private record StepJson(
      String pass,
      boolean changed,
      String change,
      long size,
      List<Integer> rows,
      List<Integer> exactRows) {}

  private record FunctionJson(String name, List<StepJson> steps) {}

  private record BrowserJson(List<FunctionJson> functions, Set<String> lines) {}

  /** JSON that may stand inside a script element. */
  public String json() {
    Map<String, Integer> numbers = new LinkedHashMap<>();
    List<FunctionJson> functions = new ArrayList<>();
    effects
        .functions()
        .forEach(
            (name, steps) ->
                functions.add(
                    new FunctionJson(
                        name, steps.stream().map(step -> json(step, numbers)).toList())));
    return ReportJson.of(new BrowserJson(functions, numbers.keySet()))
        .toString()
        .replace("<", "\\u003c");
  }

  private static StepJson json(PassEffects.Step step, Map<String, Integer> numbers) {
    TextDiff diff = step.diff();
    return new StepJson(
        step.pass(),
        step.changed(),
        PassEffectsView.change(step),
        diff == null ? 0 : diff.added() + diff.removed(),
        rows(diff, numbers),
        rows(step.exactDiff(), numbers));
  }

  /** Three numbers a row: each side's line or -1, and 1 if they are the same. */
  private static List<Integer> rows(@Nullable TextDiff diff, Map<String, Integer> numbers) {
    return Stream.ofNullable(diff)
        .flatMap(all -> all.rows().stream())
        .flatMap(
            row ->
                Stream.of(
                    number(row.base(), numbers), number(row.head(), numbers), row.same() ? 1 : 0))
        .toList();
  }

  private static int number(@Nullable String line, Map<String, Integer> numbers) {
    return line == null ? -1 : numbers.computeIfAbsent(line, unused -> numbers.size());
  }
}
