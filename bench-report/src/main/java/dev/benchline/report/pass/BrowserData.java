package dev.benchline.report.pass;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.compare.pass.PassEffects;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the script of the pass browser is given. Most lines recur from pass to pass, so each is
 * written once and referred to by number.
 */
@Internal
public record BrowserData(PassEffects effects) {
  /** JSON that may stand inside a script element. */
  public String json() {
    Map<String, Integer> numbers = new LinkedHashMap<>();
    ObjectNode json = Json.MAPPER.createObjectNode();
    ArrayNode functions = json.putArray("functions");
    effects
        .functions()
        .forEach(
            (name, steps) -> {
              ArrayNode list = functions.addObject().put("name", name).putArray("steps");
              for (PassEffects.Step step : steps) {
                ObjectNode node =
                    list.addObject()
                        .put("pass", step.pass())
                        .put("changed", step.changed())
                        .put("change", PassEffectsView.change(step))
                        .put(
                            "size",
                            step.diff() == null ? 0 : step.diff().added() + step.diff().removed());
                node.set("rows", rows(step.diff(), numbers));
                node.set("exactRows", rows(step.exactDiff(), numbers));
              }
            });
    numbers.keySet().forEach(json.putArray("lines")::add);
    return json.toString().replace("<", "\\u003c");
  }

  /** Three numbers a row: each side's line or -1, and 1 if they are the same. */
  private static ArrayNode rows(@Nullable TextDiff diff, Map<String, Integer> numbers) {
    ArrayNode rows = Json.MAPPER.createArrayNode();
    for (TextDiff.Row row : diff == null ? List.<TextDiff.Row>of() : diff.rows()) {
      rows.add(number(row.base(), numbers))
          .add(number(row.head(), numbers))
          .add(row.same() ? 1 : 0);
    }
    return rows;
  }

  private static int number(@Nullable String line, Map<String, Integer> numbers) {
    return line == null ? -1 : numbers.computeIfAbsent(line, unused -> numbers.size());
  }
}
