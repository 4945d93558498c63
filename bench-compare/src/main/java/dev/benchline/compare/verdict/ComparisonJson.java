package dev.benchline.compare.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.RunJson;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of comparisons in JSON, which scripts rely on. */
@Internal
public final class ComparisonJson {
  private ComparisonJson() {}

  /** {@code more} may add fields to each row. */
  public static ObjectNode write(Comparisons comparisons, BiConsumer<Comparison, ObjectNode> more) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.put("base", comparisons.base().label()).put("new", comparisons.head().label());
    json.set("geometricMean", Json.number(comparisons.geometricMean().orElse(Double.NaN)));
    json.put("incomplete", comparisons.incomplete());
    ArrayNode rows = json.putArray("comparisons");
    for (Comparison row : comparisons.rows()) {
      ObjectNode one = rows.addObject();
      write(row, one);
      more.accept(row, one);
    }
    return json;
  }

  private static void write(Comparison row, ObjectNode json) {
    RunJson.write(row.series(), json);
    json.put("unit", row.unit().name()).put("lowerIsBetter", row.unit().lowerIsBetter());
    json.put("verdict", row.verdict().toString()).put("confirmed", row.confirmed());
    json.set("base", median(row.base()));
    json.set("new", median(row.head()));
    json.set("ratio", Json.number(row.change().ratio()));
    json.set("low", Json.number(row.change().low()));
    json.set("high", Json.number(row.change().high()));
    json.put("rule", row.rule());
    row.caveats().forEach(json.putArray("caveats")::add);
    row.facts().stream().map(Fact::toString).forEach(json.putArray("facts")::add);
    Stream.of(row.head(), row.base())
        .filter(Objects::nonNull)
        .flatMap(side -> side.failure().stream())
        .findFirst()
        .ifPresent(failure -> json.put("message", failure.message()));
  }

  private static JsonNode median(@Nullable Measurement side) {
    return Json.number(side == null ? Double.NaN : side.median().orElse(Double.NaN));
  }
}
