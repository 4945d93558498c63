package dev.benchline.compare.verdict;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.result.JsonOptional;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.MeasurementJson;
import dev.benchline.core.result.RunJson;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Comparisons in a file, with both sides' measurements, so that they can be shown again anywhere.
 */
@Internal
public final class SavedComparisons {
  private record Measurements(
      @JsonOptional @Nullable MeasurementJson baseMeasurement,
      @JsonOptional @Nullable MeasurementJson newMeasurement) {}

  private SavedComparisons() {}

  /** {@code more} may add fields to each row. */
  public static ObjectNode write(Comparisons comparisons, BiConsumer<Comparison, ObjectNode> more) {
    ObjectNode json =
        ComparisonJson.write(
            comparisons,
            (row, rowJson) -> {
              rowJson.setAll(Json.of(new Measurements(saved(row.base()), saved(row.head()))));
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
    Measurements sides = json.as(Measurements.class);
    return json.as(ComparisonJson.Row.class)
        .between(restored(sides.baseMeasurement), restored(sides.newMeasurement));
  }

  private static @Nullable MeasurementJson saved(@Nullable Measurement side) {
    return side == null ? null : MeasurementJson.of(side);
  }

  private static @Nullable Measurement restored(@Nullable MeasurementJson side) {
    return side == null ? null : side.measurement();
  }
}
