package dev.benchline.compare.verdict;

import static java.util.stream.Collectors.toSet;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/**
 * All that two sides have, compared.
 *
 * @param rows worst first
 * @param incomplete true if something was meant to be compared and was not
 */
public record Comparisons(
    Side base, Side head, List<Comparison> rows, boolean incomplete, List<String> warnings) {
  public Comparisons {
    rows = rows.stream().sorted(Comparison.WORST_FIRST).toList();
    warnings = List.copyOf(warnings);
  }

  /** False where history had nothing to compare with. */
  @Internal
  public boolean hasBase() {
    return !base.run().id().equals(Side.NONE.run().id());
  }

  /**
   * Of the main timings that have a ratio above zero, and whose inputs and results do not differ;
   * above 1 is worse.
   */
  public OptionalDouble geometricMean() {
    Set<Series> wrong =
        rows.stream()
            .filter(Comparison::isResultDifference)
            .map(row -> row.series().withMetric(Series.TIME))
            .collect(toSet());
    // Ratios are averaged as logarithms so that 2x slower and 2x faster cancel out.
    return rows.stream()
        .filter(
            row ->
                row.series().isMain()
                    && row.change().ratio() > 0
                    && !wrong.contains(row.series())
                    && !row.has(Fact.UNLIKE_INPUTS)
                    && !row.has(Fact.LAYOUT))
        .mapToDouble(row -> Math.log(row.worsening()))
        .average()
        .stream()
        .map(Math::exp)
        .findAny();
  }
}
