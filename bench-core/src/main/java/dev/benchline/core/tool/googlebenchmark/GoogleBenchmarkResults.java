package dev.benchline.core.tool.googlebenchmark;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Namesakes;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads Google Benchmark's JSON, which {@code iree-benchmark-module} also writes. */
public final class GoogleBenchmarkResults implements Format<List<Run>> {
  public static final String NAME = "google-benchmark";

  private static final ImmutableSet<String> NOT_METRICS =
      ImmutableSet.of(
          "family_index",
          "per_family_instance_index",
          "repetitions",
          "repetition_index",
          "threads",
          "iterations");

  private static final ImmutableMap<String, String> CONTEXT =
      ImmutableMap.of(
          "host_name",
          Run.HOST,
          "num_cpus",
          "processors",
          "cpu_scaling_enabled",
          "frequency scaling",
          "library_build_type",
          "library build");

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "context") && file.hasJsonKey(1, "benchmarks");
  }

  @Override
  public List<Run> read(InputFile file) {
    JsonFields json = file.json();
    ImportedRun figures = new ImportedRun(file, NAME);
    JsonNode context = json.node().path("context");
    figures.started(context.path("date").asText());
    CONTEXT.forEach((key, name) -> figures.context(name, context.path(key).asText()));
    return read(json.objects("benchmarks"), figures);
  }

  static List<Run> read(List<JsonFields> rows, ImportedRun figures) {
    byBenchmark(rows)
        .forEach((name, own) -> benchmark(ImportedRun.series(name, "", Series.TIME), own, figures));
    return figures.asOneRun();
  }

  /** The iterations of a repetition of each benchmark, unless it has only aggregates. */
  public static Map<String, Long> iterations(InputFile file) {
    Map<String, Long> iterations = new HashMap<>();
    byBenchmark(file.json().objects("benchmarks"))
        .forEach(
            (name, own) ->
                own.stream()
                    .filter(row -> !isAggregate(row))
                    .forEach(row -> iterations.put(name, row.node().path("iterations").asLong())));
    return iterations;
  }

  /** Benchmarks that were registered under one name are numbered in that order. */
  private static Map<String, List<JsonFields>> byBenchmark(List<JsonFields> rows) {
    Map<String, List<JsonFields>> benchmarks = new LinkedHashMap<>();
    // The rows of a complexity fit have no time of their own.
    rows.stream()
        .filter(row -> !Set.of("BigO", "RMS").contains(row.text("aggregate_name", "")))
        .collect(
            groupingBy(
                row -> row.text("run_name", row.text("name")),
                LinkedHashMap::new,
                groupingBy(
                    GoogleBenchmarkResults::registration, TreeMap::new, Collectors.toList())))
        .forEach(
            (name, namesakes) -> {
              int place = 0;
              for (List<JsonFields> own : namesakes.values()) {
                benchmarks.put(Namesakes.name(name, ++place), own);
              }
            });
    return benchmarks;
  }

  private static long registration(JsonFields row) {
    return (row.node().path("family_index").asLong() << 32)
        + row.node().path("per_family_instance_index").asLong();
  }

  private static void benchmark(Series series, List<JsonFields> rows, ImportedRun figures) {
    // A failed or skipped repetition has a time of 0, and spoils the others.
    Optional<JsonFields> failed =
        rows.stream().filter(row -> row.flag("error_occurred", false)).findFirst();
    Optional<JsonFields> skipped =
        rows.stream().filter(row -> row.flag("skipped", false)).findFirst();
    if (failed.isPresent()) {
      figures.fail(series, Outcome.Cause.ERROR, failed.get().text("error_message", ""));
    } else if (skipped.isPresent()) {
      figures.skip(series, skipped.get().text("skip_message", ""));
    } else {
      JsonFields first = rows.get(0);
      rows.stream().filter(row -> !isAggregate(row)).forEach(row -> row.number("real_time"));
      first.keys().stream()
          .filter(key -> first.node().path(key).isNumber() && !NOT_METRICS.contains(key))
          .forEach(key -> metric(series.withMetric(metricName(key)), key, rows, figures));
    }
  }

  private static void metric(
      Series series, String key, List<JsonFields> rows, ImportedRun figures) {
    Scale scale = scale(key, rows.get(0));
    double[] samples = samples(rows, key);
    if (samples.length > 0) {
      figures.samples(series, scale, samples);
      return;
    }
    Map<String, Double> statistics = new HashMap<>();
    for (JsonFields row : rows) {
      // The coefficient of variation is a fraction, although its row has a unit of time.
      if (row.node().path(key).isNumber()
          && !row.text("aggregate_unit", "time").equals("percentage")) {
        statistics.put(row.text("aggregate_name"), row.node().path(key).doubleValue());
        statistics.put("count", row.number("iterations"));
      }
    }
    figures.summary(series, scale, statistics);
  }

  /** One figure for each repetition, in the unit of the first row. */
  public static double[] samples(List<JsonFields> rows, String key) {
    return rows.stream()
        .filter(row -> !isAggregate(row) && row.node().path(key).isNumber())
        .mapToDouble(
            row ->
                row.node().path(key).doubleValue()
                    * (scale(key, row).factor() / scale(key, rows.get(0)).factor()))
        .toArray();
  }

  private static boolean isAggregate(JsonFields row) {
    return row.text("run_type", "iteration").equals("aggregate");
  }

  static String metricName(String key) {
    return switch (key) {
      case "real_time" -> Series.TIME;
      case "cpu_time" -> Series.CPU_TIME;
      case Series.TIME, Series.CPU_TIME -> "counter." + key;
      default -> key;
    };
  }

  /** A counter of the user's has no unit, and only its name can tell its direction. */
  public static Scale scale(String key, JsonFields row) {
    Scale scale =
        switch (key) {
          case "real_time", "cpu_time" -> Scale.of(row.text("time_unit", "ns"));
          case "bytes_per_second" -> Scale.of("bytes/s").rising();
          case "items_per_second" -> Scale.of("items/s").rising();
          default -> Scale.directedBy(key, "");
        };
    if (Set.of("real_time", "cpu_time").contains(key) && !scale.isTime()) {
      throw row.error("\"time_unit\" must be ns, us, ms or s");
    }
    return scale;
  }
}
