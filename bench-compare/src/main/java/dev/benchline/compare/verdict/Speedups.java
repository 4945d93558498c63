package dev.benchline.compare.verdict;

import static java.util.Comparator.comparing;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How much faster each variant or backend of one run is than its baseline.
 *
 * @param builds the names of the variants or backends, the baseline first
 */
public record Speedups(List<String> builds, List<Row> rows) {
  /** One dataset's timings, by build. */
  public record Row(Series series, Map<String, Measurement> timings) {}

  /** Empty unless some dataset was measured in more than one way. */
  public static Optional<Speedups> of(Run run) {
    List<Measurement> timings =
        run.measurements().stream().filter(measurement -> measurement.series().isTime()).toList();
    Map<String, Row> rows = new LinkedHashMap<>();
    for (Measurement timing : timings) {
      rows.computeIfAbsent(
              timing.series().label(), unused -> new Row(timing.series(), new LinkedHashMap<>()))
          .timings
          .put(timing.series().build(), timing);
    }
    List<Row> shared = rows.values().stream().filter(row -> row.timings.size() > 1).toList();
    // Builds with different clocks are set side by side on the one that all have.
    shared.stream()
        .filter(
            row ->
                row.timings.values().stream()
                        .filter(timing -> timing.median().isPresent())
                        .map(Measurement::clock)
                        .distinct()
                        .count()
                    > 1)
        .forEach(row -> row.timings.replaceAll((build, timing) -> run.byTheHost(timing)));
    String baseline = run.settings().getOrDefault(Run.BASELINE, "");
    List<String> builds =
        shared.stream()
            .flatMap(row -> row.timings.keySet().stream())
            .distinct()
            .sorted(comparing(build -> !build.equals(baseline)))
            .toList();
    return shared.isEmpty() ? Optional.empty() : Optional.of(new Speedups(builds, shared));
  }

  /** The baseline's median over this build's; NaN if either failed, is missing or is zero. */
  public double speedup(Row row, String build) {
    return median(row, builds.get(0)) / median(row, build);
  }

  /** Over the datasets that have a speed-up; NaN if none has. */
  public double geometricMean(String build) {
    return Math.exp(
        rows.stream()
            .mapToDouble(row -> Math.log(speedup(row, build)))
            .filter(Double::isFinite)
            .average()
            .orElse(Double.NaN));
  }

  private static double median(Row row, String build) {
    Measurement timing = row.timings.get(build);
    double median = timing == null ? 0 : timing.median().orElse(0);
    return median > 0 ? median : Double.NaN;
  }
}
