package dev.benchline.core.tool.hyperfine;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what {@code hyperfine --export-json} writes. */
public final class HyperfineResults implements Format<List<Run>> {
  public static final String NAME = "hyperfine";

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "results") && file.hasJsonKey(3, "command");
  }

  @Override
  public List<Run> read(InputFile file) {
    ImportedRun figures = new ImportedRun(file, NAME);
    JsonFields json = file.json();
    figures.started(json.node().at("/metadata/start_time").asText());
    for (JsonFields result : json.objects("results")) {
      Series series =
          ImportedRun.series(
              result.text("name", result.text("command")),
              ImportedRun.dataset(parameters(result)),
              Series.TIME);
      List<JsonFields> runs = result.objects("measurements");
      // With --ignore-failure, the times of failed runs stay in the file. A signal gives null.
      Optional<JsonNode> failure =
          Stream.concat(
                  result.node().path("exit_codes").valueStream(),
                  runs.stream().flatMap(run -> Stream.ofNullable(run.node().get("exit_code"))))
              .filter(code -> code.isNull() || code.asDouble(1) != 0)
              .findFirst();
      if (failure.isPresent()) {
        figures.fail(
            series,
            Outcome.Cause.CRASH,
            failure.get().isNull() ? "ended by a signal" : "exit status " + failure.get());
      } else if (!runs.isEmpty()) {
        runs.get(0).keys().stream()
            .filter(key -> runs.get(0).node().path(key).has("value"))
            .forEach(
                key ->
                    figures.samples(
                        series.withMetric(metric(key)),
                        scale(key, runs.get(0).object(key).text("unit", "")),
                        runs.stream()
                            .filter(run -> run.has(key))
                            .mapToDouble(run -> run.object(key).number("value"))
                            .toArray()));
      } else if (result.has("times")) {
        figures.samples(series, Scale.SECONDS, result.numbers("times"));
      } else {
        figures.summary(
            series,
            Scale.SECONDS,
            ImportedRun.statistics(result, "mean", "median", "stddev", "min", "max"));
      }
    }
    return figures.asOneRun();
  }

  /** From version 2 on, a value is in an object. */
  private static Map<String, String> parameters(JsonFields result) {
    if (!result.has("parameters")) {
      return Map.of();
    }
    JsonFields all = result.object("parameters");
    return Maps.toMap(
        all.keys(),
        key -> all.node().path(key).isObject() ? all.object(key).text("value") : all.text(key));
  }

  static String metric(String key) {
    return switch (key) {
      case "time_wall_clock" -> Series.TIME;
      case "time_cpu" -> Series.CPU_TIME;
      case "time_user" -> Series.USER_TIME;
      case "time_system" -> Series.SYSTEM_TIME;
      case "memory_peak_resident" -> Series.MEMORY + "peak";
      default -> key.replace('_', '-');
    };
  }

  /** Hardware counters have no unit, or only a prefix. */
  static Scale scale(String key, String unit) {
    if (key.startsWith("time") || key.startsWith("memory")) {
      return Scale.of(unit).noisy();
    }
    return new Scale(
        Unit.COUNT.noisy(),
        switch (unit) {
          case "k" -> 1e3;
          case "M" -> 1e6;
          case "B", "G" -> 1e9;
          default -> 1;
        });
  }
}
