package dev.benchline.core.tool.pytest;

import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads pytest-benchmark's JSON, with or without its samples. */
public final class PytestResults implements Format<List<Run>> {
  public static final String NAME = "pytest-benchmark";

  /** Reading the clock takes about 0.1 µs, which is several percent of such a call. */
  private static final double SHORT_SECONDS = 2e-6;

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "machine_info") && file.hasJsonKey(1, "benchmarks");
  }

  @Override
  public List<Run> read(InputFile file) {
    JsonFields json = file.json();
    ImportedRun figures = new ImportedRun(file, NAME);
    figures.started(json.text("datetime", ""));
    figures.context(Run.HOST, json.node().at("/machine_info/node").asText());
    figures.context("Python", json.node().at("/machine_info/python_version").asText());
    figures.context("processor", json.node().at("/machine_info/cpu/brand_raw").asText());
    figures.context("processors", json.node().at("/machine_info/cpu/count").asText());
    if (json.has("commit_info")) {
      figures.run().revision(revision(json.object("commit_info")));
    }
    for (JsonFields benchmark : json.objects("benchmarks")) {
      Series series = ImportedRun.series(benchmark.text("fullname"), "", Series.TIME);
      JsonFields stats = benchmark.object("stats");
      boolean isBlurred =
          stats.node().path("iterations").asInt() == 1
              && stats.node().path("median").asDouble(1) < SHORT_SECONDS;
      figures.detailed(
          isBlurred
              ? Map.of(
                  Measurement.NOTE,
                  "pytest-benchmark timed single calls, so its time includes that of reading the clock")
              : Map.of(),
          () -> add(series, stats, figures));
    }
    return figures.asOneRun();
  }

  private static void add(Series series, JsonFields stats, ImportedRun figures) {
    if (stats.has("data")) {
      figures.samples(series, Scale.SECONDS, stats.numbers("data"));
    } else {
      Map<String, Double> statistics =
          new HashMap<>(ImportedRun.statistics(stats, "mean", "median", "stddev", "min", "max"));
      statistics.put("count", stats.number("rounds"));
      figures.summary(series, Scale.SECONDS, statistics);
    }
  }

  private static Revision revision(JsonFields commit) {
    String branch = commit.text("branch", "");
    // "(unknown)" and "(detached head)" are no branches.
    Revision revision =
        new Revision(
            commit.text("id", ""),
            branch.startsWith("(") ? "" : branch,
            commit.flag("dirty", false),
            "");
    return revision.isCommit() ? revision : Revision.UNKNOWN;
  }
}
