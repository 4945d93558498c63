package dev.benchline.core.result;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.benchline.core.JsonFields;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads Google Benchmark's JSON, which {@code iree-benchmark-module} also writes. */
final class GoogleBenchmarkResults implements Format<List<Run>> {
  static final String NAME = "google-benchmark";

  private static final ImmutableMap<String, Double> NANOS =
      ImmutableMap.of("ns", 1.0, "us", 1e3, "ms", 1e6, "s", 1e9);
  private static final ImmutableSet<String> NOT_METRICS =
      ImmutableSet.of(
          "family_index",
          "per_family_instance_index",
          "repetitions",
          "repetition_index",
          "threads",
          "iterations");

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "context") && file.hasJsonKey(1, "benchmarks");
  }

  @Override
  public List<Run> read(InputFile file) {
    Run.Builder run = Run.importedFrom(file, NAME);
    // The rows of a complexity fit have no time of their own.
    file.json().objects("benchmarks").stream()
        .filter(row -> !Set.of("BigO", "RMS").contains(row.text("aggregate_name", "")))
        .collect(
            groupingBy(
                row -> row.text("run_name", row.text("name")),
                LinkedHashMap::new,
                Collectors.toList()))
        .forEach((name, rows) -> benchmark(new Series(name, "", "", "", Series.TIME), rows, run));
    return List.of(run.build());
  }

  private static void benchmark(Series series, List<JsonFields> rows, Run.Builder run) {
    // A failed or skipped repetition has a time of 0, and spoils the others.
    Optional<Outcome> noResult =
        rows.stream()
            .filter(row -> row.flag("error_occurred", false))
            .findFirst()
            .<Outcome>map(
                row -> new Outcome.Failed(Outcome.Cause.ERROR, row.text("error_message", "")))
            .or(
                () ->
                    rows.stream()
                        .filter(row -> row.flag("skipped", false))
                        .findFirst()
                        .map(row -> new Outcome.Skipped(row.text("skip_message", ""))));
    if (noResult.isPresent()) {
      run.add(new Measurement(series, "", Unit.NANOSECONDS, noResult.get(), Map.of()));
      return;
    }
    JsonFields first = rows.get(0);
    first.number("real_time");
    for (String key : first.keys()) {
      if (first.node().path(key).isNumber() && !NOT_METRICS.contains(key)) {
        Series metric =
            series.withMetric(
                key.equals("real_time")
                    ? Series.TIME
                    : key.equals("cpu_time")
                        ? "cpu-time"
                        : key.equals(Series.TIME) ? "counter.time" : key);
        outcome(key, rows)
            .ifPresentOrElse(
                outcome -> run.add(new Measurement(metric, "", unit(key), outcome, Map.of())),
                () ->
                    run.warn(
                        series.benchmark()
                            + ": "
                            + key
                            + " is not a finite number, and is left out"));
      }
    }
  }

  private static Optional<Outcome> outcome(String key, List<JsonFields> rows) {
    List<JsonFields> finite =
        rows.stream()
            .filter(
                row ->
                    row.node().path(key).isNumber()
                        && Double.isFinite(row.node().path(key).doubleValue()))
            .toList();
    double[] samples =
        finite.stream()
            .filter(row -> !isAggregate(row))
            .mapToDouble(row -> value(row, key))
            .toArray();
    if (samples.length > 0) {
      return Optional.of(new Outcome.Measured(Samples.of(samples)));
    }
    Map<String, Double> statistics = new HashMap<>();
    for (JsonFields row :
        rows.stream().allMatch(GoogleBenchmarkResults::isAggregate)
            ? finite
            : List.<JsonFields>of()) {
      // The coefficient of variation is a fraction, although its row has a unit of time.
      if (!row.text("aggregate_unit", "time").equals("percentage")) {
        statistics.put(row.text("aggregate_name"), value(row, key));
        statistics.put("count", row.number("iterations"));
      }
    }
    return Optional.ofNullable(statistics.getOrDefault("median", statistics.get("mean")))
        .map(centre -> new Outcome.Summarised(centre, statistics));
  }

  private static boolean isAggregate(JsonFields row) {
    return row.text("run_type", "iteration").equals("aggregate");
  }

  private static double value(JsonFields row, String key) {
    Double scale =
        unit(key).equals(Unit.NANOSECONDS)
            ? NANOS.get(row.text("time_unit", "ns"))
            : Double.valueOf(1);
    if (scale == null) {
      throw row.error("\"time_unit\" must be ns, us, ms or s");
    }
    return row.number(key) * scale;
  }

  /** A counter of the user's has no unit and no direction, so lower is taken to be better. */
  private static Unit unit(String key) {
    return switch (key) {
      case "real_time", "cpu_time" -> Unit.NANOSECONDS;
      case "bytes_per_second" -> new Unit("bytes/s", false);
      case "items_per_second" -> new Unit("items/s", false);
      default -> new Unit("", true);
    };
  }
}
