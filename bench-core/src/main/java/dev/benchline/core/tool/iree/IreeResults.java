package dev.benchline.core.tool.iree;

import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.core.tool.googlebenchmark.GoogleBenchmarkResults;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the results of IREE's benchmark suite. */
public final class IreeResults implements Format<List<Run>> {
  public static final String NAME = "iree";

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "commit") && file.hasJsonKey(1, "benchmarks");
  }

  @Override
  public List<Run> read(InputFile file) {
    JsonFields json = file.json();
    ImportedRun figures = new ImportedRun(file, NAME);
    Map<String, String> ids = new HashMap<>();
    for (JsonFields benchmark : json.objects("benchmarks")) {
      JsonFields info = benchmark.object("info");
      JsonFields metrics = benchmark.object("metrics");
      Series series = ImportedRun.series(info.text("name"), "", Series.TIME);
      ids.put(info.text("name"), info.text("run_config_id", ""));
      time(series, "real_time", metrics, figures);
      if (metrics.has("cpu_time")) {
        time(series.withMetric(Series.CPU_TIME), "cpu_time", metrics, figures);
      }
      for (String space : List.of("host", "device")) {
        if (metrics.has(space + "_memory")) {
          figures.samples(
              series.withMetric(Series.MEMORY + space),
              Scale.BYTES,
              metrics.object(space + "_memory").number("peak"));
        }
      }
    }
    return identified(json, figures, ids);
  }

  private static void time(Series series, String key, JsonFields metrics, ImportedRun figures) {
    List<JsonFields> rows =
        metrics.has("raw_data") ? metrics.object("raw_data").objects("benchmarks") : List.of();
    double[] samples = GoogleBenchmarkResults.samples(rows, key);
    if (samples.length > 0) {
      figures.samples(series, GoogleBenchmarkResults.scale(key, rows.get(0)), samples);
    } else {
      JsonFields summary = metrics.object(key);
      figures.summary(
          series,
          Scale.of(summary.text("unit", "ns")),
          ImportedRun.statistics(summary, "mean", "median", "stddev"));
    }
  }

  /** Adds the file's commit, and to each benchmark the id that outlives a change of its name. */
  static List<Run> identified(JsonFields json, ImportedRun figures, Map<String, String> idsByName) {
    Set<String> seen = new HashSet<>();
    idsByName.forEach(
        (name, id) -> {
          if (!id.isEmpty() && !seen.add(id)) {
            throw json.error("\"" + name + "\" has the id of another entry, " + id);
          }
        });
    String commit = json.text("commit", "");
    Run.Builder run =
        figures.run().revision(Revision.label(commit.equals("<unknown>") ? "" : commit));
    List<Measurement> named =
        run.build().measurements().stream()
            .map(
                one -> {
                  String id = idsByName.getOrDefault(one.series().benchmark(), "");
                  return id.isEmpty() ? one : one.withDetail(Measurement.ID, id);
                })
            .toList();
    return List.of(run.measurements(named).build());
  }
}
