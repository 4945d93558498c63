package dev.benchline.core.tool.nvidia;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads nvbench's JSON. The time is that of the device with cold caches, as in its own comparisons.
 */
public final class NvbenchResults implements Format<List<Run>> {
  public static final String NAME = "nvbench";
  private static final ImmutableMap<String, String> STATISTICS =
      ImmutableMap.of(
          "mean",
          "mean",
          "median",
          "median",
          "min",
          "min",
          "max",
          "max",
          "stddev",
          "stdev/absolute");

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "devices") && file.hasJsonKey(1, "benchmarks");
  }

  @Override
  public List<Run> read(InputFile file) {
    JsonFields json = file.json();
    ImportedRun figures = new ImportedRun(file, NAME);
    figures.context(
        "device",
        String.join(", ", Lists.transform(json.objects("devices"), device -> device.text("name"))));
    for (JsonFields benchmark : json.objects("benchmarks")) {
      for (JsonFields state : benchmark.objects("states")) {
        Series series = ImportedRun.series(benchmark.text("name"), state.text("name"), Series.TIME);
        String reason = state.text("skip_reason", "");
        // It records an exception or a time-out as a skip.
        if (reason.startsWith("Unexpected error")) {
          figures.fail(series, Outcome.Cause.ERROR, reason);
        } else if (state.flag("is_skipped", false)) {
          figures.skip(series, reason);
        } else {
          add(series, summaries(state), figures);
        }
      }
    }
    return figures.asOneRun();
  }

  private static void add(Series series, Map<String, Double> summaries, ImportedRun figures) {
    List<String> clocks =
        Stream.of(
                "nv/cold/time/gpu/",
                "nv/cpu_only/time/cpu/",
                "nv/batch/time/gpu/",
                "nv/cold/time/cpu/")
            .filter(tag -> summaries.containsKey(tag + "mean"))
            .toList();
    for (String tag : clocks) {
      String metric =
          tag.equals(clocks.get(0))
              ? Series.TIME
              : tag.contains("batch") ? "batch-time" : Series.HOST_TIME;
      Map<String, Double> statistics = new HashMap<>();
      STATISTICS.forEach(
          (name, own) -> statistics.put(name, summaries.getOrDefault(tag + own, Double.NaN)));
      statistics.put(
          "count", summaries.getOrDefault(tag.replaceFirst("time/.*", "sample_size"), Double.NaN));
      figures.summary(series.withMetric(metric), Scale.SECONDS, statistics);
    }
    summaries.forEach(
        (tag, value) -> {
          if (tag.endsWith("/item_rate")) {
            figures.summary(
                series.withMetric("items_per_second"), Scale.of("items/s"), Map.of("mean", value));
          } else if (tag.endsWith("/bytes_per_second")) {
            figures.summary(
                series.withMetric("bytes_per_second"), Scale.of("bytes/s"), Map.of("mean", value));
          }
        });
  }

  private static Map<String, Double> summaries(JsonFields state) {
    Map<String, Double> byTag = new TreeMap<>();
    for (JsonFields summary : state.objects("summaries")) {
      summary.objects("data").stream()
          .filter(datum -> datum.text("name").equals("value"))
          .flatMap(
              datum -> Stream.ofNullable(Doubles.tryParse(datum.node().path("value").asText())))
          .forEach(value -> byTag.put(summary.text("tag"), value));
    }
    return byTag;
  }
}
