package dev.benchline.core.tool.llvm;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Map;

/** Reads what {@code lit -o} writes, with the metrics of the LLVM test-suite. */
public final class LitResults implements Format<List<Run>> {
  public static final String NAME = "lit";

  private static final int MAX_MESSAGE_CHARS = 4 << 10;
  private static final ImmutableSet<String> NOT_RUN =
      ImmutableSet.of("UNSUPPORTED", "SKIPPED", "EXCLUDED", "NOCHANGE", "XFAIL");

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "tests") && file.hasJsonKey(3, "code");
  }

  @Override
  public List<Run> read(InputFile file) {
    ImportedRun figures = new ImportedRun(file, NAME);
    for (JsonFields test : file.json().objects("tests")) {
      Series series = ImportedRun.series(test.text("name"), "", Series.TIME);
      String code = test.text("code");
      String message =
          Ascii.truncate(code + "\n" + test.text("output", ""), MAX_MESSAGE_CHARS, "…");
      if (NOT_RUN.contains(code)) {
        figures.skip(series, message);
      } else if (!code.equals("PASS") && !code.equals("FLAKYPASS")) {
        figures.fail(series, cause(code), message);
      } else if (test.has("metrics")) {
        JsonFields metrics = test.object("metrics");
        figures.detailed(
            metrics.has("hash")
                ? Map.of(Measurement.FINGERPRINT, metrics.node().path("hash").asText())
                : Map.of(),
            () -> metrics(series, metrics, figures));
      }
    }
    return figures.asOneRun();
  }

  private static Outcome.Cause cause(String code) {
    return switch (code) {
      case "NOEXE" -> Outcome.Cause.COMPILE;
      case "TIMEOUT" -> Outcome.Cause.TIMEOUT;
      default -> Outcome.Cause.ERROR;
    };
  }

  private static void metrics(Series series, JsonFields metrics, ImportedRun figures) {
    // A micro result, "suite :: parent:name", has lost the unit that Google Benchmark gave it.
    boolean isMicro = series.benchmark().replaceFirst(" :: ", "").contains(":");
    ImportedRun.statistics(metrics, metrics.keys().toArray(String[]::new)).entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            metric ->
                figures.samples(
                    series.withMetric(name(metric.getKey())),
                    scale(metric.getKey(), isMicro),
                    metric.getValue()));
  }

  private static String name(String key) {
    return switch (key) {
      case "exec_time" -> Series.TIME;
      case "compile_time" -> Series.COMPILE_TIME;
      case "link_time" -> "link-time";
      default -> key;
    };
  }

  private static Scale scale(String key, boolean isMicro) {
    return switch (key) {
      case "exec_time" -> isMicro ? Scale.UNKNOWN : Scale.SECONDS;
      case "compile_time", "link_time" -> Scale.SECONDS;
      case "score" -> Scale.UNKNOWN.rising();
      case "MicroBenchmarks" -> Scale.COUNT;
      default ->
          key.equals(Series.SIZE) || key.startsWith("size.")
              ? Scale.BYTES
              : key.endsWith("maxrss") ? Scale.UNKNOWN.falling() : Scale.UNKNOWN;
    };
  }
}
