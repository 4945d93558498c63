package dev.benchline.compare.verdict;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.core.Internal;
import dev.benchline.core.JsonFields;
import dev.benchline.core.result.RunJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Comparisons in a file, with both sides' measurements, so that they can be shown again anywhere.
 */
@Internal
public final class SavedComparisons {
  private SavedComparisons() {}

  /** {@code more} may add fields to each row. */
  public static ObjectNode write(Comparisons comparisons, BiConsumer<Comparison, ObjectNode> more) {
    ObjectNode json =
        ComparisonJson.write(
            comparisons,
            (row, rowJson) -> {
              Optional.ofNullable(row.base())
                  .ifPresent(side -> RunJson.write(side, rowJson.putObject("baseMeasurement")));
              Optional.ofNullable(row.head())
                  .ifPresent(side -> RunJson.write(side, rowJson.putObject("newMeasurement")));
              more.accept(row, rowJson);
            });
    json.set("baseRun", RunJson.write(comparisons.base().run()));
    json.set("newRun", RunJson.write(comparisons.head().run()));
    comparisons.warnings().forEach(json.putArray("warnings")::add);
    return json;
  }

  /** {@code more} may read further fields of each row. */
  public static Comparisons read(JsonFields json, BiConsumer<Comparison, JsonFields> more) {
    List<Comparison> rows = new ArrayList<>();
    for (JsonFields row : json.objects("comparisons")) {
      try {
        Comparison comparison = comparison(row);
        rows.add(comparison);
        more.accept(comparison, row);
      } catch (IllegalArgumentException e) {
        throw row.error(String.valueOf(e.getMessage()));
      }
    }
    Side base = new Side(json.text("base"), RunJson.read(json.object("baseRun")));
    Side head = new Side(json.text("new"), RunJson.read(json.object("newRun")));
    return new Comparisons(
        base, head, rows, json.flag("incomplete", false), json.texts("warnings"));
  }

  private static Comparison comparison(JsonFields json) {
    ToDoubleFunction<String> figure = key -> json.has(key) ? json.number(key) : Double.NaN;
    return new Comparison(
        json.has("baseMeasurement") ? RunJson.measurement(json.object("baseMeasurement")) : null,
        json.has("newMeasurement") ? RunJson.measurement(json.object("newMeasurement")) : null,
        Stream.of(Verdict.values())
            .filter(verdict -> verdict.toString().equals(json.text("verdict")))
            .findAny()
            .orElseThrow(() -> json.error("unknown verdict")),
        json.flag("confirmed", false),
        new Change(
            figure.applyAsDouble("ratio"),
            figure.applyAsDouble("low"),
            figure.applyAsDouble("high")),
        json.text("rule"),
        json.texts("caveats"),
        json.has("facts")
            ? Stream.of(Fact.values())
                .filter(fact -> json.texts("facts").contains(fact.toString()))
                .collect(toSet())
            : ComparisonMigration.facts(json.text("rule"), json.texts("caveats")));
  }
}
