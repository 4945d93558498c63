package dev.benchline.compare.verdict;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.result.JsonNumber;
import dev.benchline.core.result.JsonOptional;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of comparisons in JSON, which scripts rely on. */
@Internal
public final class ComparisonJson {
  private record Header(
      String base,
      @JsonProperty("new") String head,
      @JsonNumber double geometricMean,
      boolean incomplete) {}

  record Row(
      @JsonUnwrapped Series series,
      String unit,
      boolean lowerIsBetter,
      Verdict verdict,
      boolean confirmed,
      @JsonNumber double base,
      @JsonProperty("new") @JsonNumber double head,
      @JsonNumber double ratio,
      @JsonNumber double low,
      @JsonNumber double high,
      String rule,
      List<String> caveats,
      @JsonOptional @Nullable List<String> facts,
      @JsonOptional @Nullable String clock,
      @JsonOptional @Nullable String message) {
    static Row of(Comparison row) {
      return new Row(
          row.series(),
          row.unit().name(),
          row.unit().lowerIsBetter(),
          row.verdict(),
          row.confirmed(),
          median(row.base()),
          median(row.head()),
          row.change().ratio(),
          row.change().low(),
          row.change().high(),
          row.rule(),
          row.caveats(),
          row.facts().stream().map(Fact::toString).toList(),
          Optional.ofNullable(row.head())
              .flatMap(side -> side.detail(Measurement.CLOCK))
              .orElse(null),
          Stream.of(row.head(), row.base())
              .filter(Objects::nonNull)
              .flatMap(side -> side.failure().stream())
              .map(Outcome.Failed::message)
              .findFirst()
              .orElse(null));
    }

    /** A fact that a later release added is passed over. */
    Comparison between(@Nullable Measurement before, @Nullable Measurement after) {
      List<String> names = facts;
      return new Comparison(
          before,
          after,
          verdict,
          confirmed,
          new Change(ratio, low, high),
          rule,
          caveats,
          names == null
              ? ComparisonMigration.facts(rule, caveats)
              : Stream.of(Fact.values())
                  .filter(fact -> names.contains(fact.toString()))
                  .collect(toSet()));
    }
  }

  private ComparisonJson() {}

  /** {@code more} may add fields to each row. */
  public static ObjectNode write(Comparisons comparisons, BiConsumer<Comparison, ObjectNode> more) {
    ObjectNode json =
        Json.of(
            new Header(
                comparisons.base().label(),
                comparisons.head().label(),
                comparisons.geometricMean().orElse(Double.NaN),
                comparisons.incomplete()));
    ArrayNode rows = json.putArray("comparisons");
    for (Comparison row : comparisons.rows()) {
      ObjectNode one = Json.of(Row.of(row));
      more.accept(row, one);
      rows.add(one);
    }
    return json;
  }

  private static double median(@Nullable Measurement side) {
    return side == null ? Double.NaN : side.median().orElse(Double.NaN);
  }
}
