package dev.benchline.core.tool.jmh;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Reads JMH's JSON. The mode, the parameters and the threads make up the dataset's name. */
public final class JmhResults implements Format<List<Run>> {
  public static final String NAME = "jmh";

  private static final int MAX_SAMPLES = 10_000_000;

  /** The sampling mode repeats its percentiles as metrics. */
  private static final Pattern PERCENTILE = Pattern.compile("(.*[·:])?p[01]\\.\\d+");

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(2, "primaryMetric") || file.hasJsonKey(2, "jmhVersion");
  }

  @Override
  public List<Run> read(InputFile file) {
    ImportedRun figures = new ImportedRun(file, NAME);
    long room = MAX_SAMPLES;
    for (JsonFields entry : file.jsonList()) {
      JsonFields primary = entry.object("primaryMetric");
      Scale scale = Scale.of(primary.text("scoreUnit"));
      figures.context("JDK", entry.text("jdkVersion", ""));
      String dataset =
          dataset(
              entry.text("mode"),
              entry.textMap("params"),
              entry.has("threads") ? entry.integer("threads") : 1);
      Series series = ImportedRun.series(entry.text("benchmark"), dataset, scale.mainMetric());
      room -= metric(series, scale, primary, room, figures);
      for (String name :
          entry.has("secondaryMetrics")
              ? entry.object("secondaryMetrics").keys()
              : List.<String>of()) {
        if (!PERCENTILE.matcher(name).matches()) {
          JsonFields secondary = entry.object("secondaryMetrics").object(name);
          Scale own = Scale.of(secondary.text("scoreUnit"));
          // A profiler's rates and totals grow with the work that an iteration gets done.
          boolean isOwnCost =
              secondary.text("scoreUnit").equals(primary.text("scoreUnit"))
                  || secondary.text("scoreUnit").endsWith("/op");
          room -=
              metric(
                  series.withMetric(name.replace("·", "")),
                  isOwnCost ? own : own.undirected(),
                  secondary,
                  room,
                  figures);
        }
      }
    }
    return figures.asOneRun();
  }

  public static String dataset(String mode, Map<String, String> parameters, int threads) {
    Map<String, String> all = new HashMap<>(parameters);
    if (threads != 1) {
      all.put("jmh.threads", Integer.toString(threads));
    }
    return (mode + " " + ImportedRun.dataset(all)).strip();
  }

  /**
   * Returns the number of samples. Histograms that stand for more than {@code room} are kept as
   * summaries.
   */
  private static int metric(
      Series series, Scale scale, JsonFields metric, long room, ImportedRun figures) {
    List<JsonNode> bars =
        inner(inner(inner(Stream.of(metric.node().path("rawDataHistogram"))))).toList();
    double inBars = bars.stream().mapToDouble(bar -> Math.abs(figure(bar.path(1), metric))).sum();
    double[] samples =
        inBars > 0 && inBars <= room
            ? bars.stream()
                .flatMapToDouble(
                    bar ->
                        DoubleStream.generate(() -> figure(bar.path(0), metric))
                            .limit(Math.max(0, bar.path(1).longValue())))
                .toArray()
            : inner(inner(Stream.of(metric.node().path("rawData"))))
                .mapToDouble(value -> figure(value, metric))
                .toArray();
    if (samples.length > 0) {
      figures.samples(series, scale, samples);
    } else {
      JsonNode median = metric.node().path("scorePercentiles").path("50.0");
      figures.summary(
          series,
          scale,
          Map.of(
              "mean",
              figure(metric.node().path("score"), metric),
              "median",
              median.isNumber() ? median.doubleValue() : Double.NaN));
    }
    return samples.length;
  }

  private static Stream<JsonNode> inner(Stream<JsonNode> lists) {
    return lists.flatMap(JsonNode::valueStream);
  }

  /** JMH writes what is not finite as text. */
  private static double figure(JsonNode value, JsonFields metric) {
    if (!value.isNumber() && !value.asText().matches("NaN|[+-]INF")) {
      throw metric.error("a score is missing, or is not a number");
    }
    return value.isNumber() ? value.doubleValue() : Double.NaN;
  }
}
