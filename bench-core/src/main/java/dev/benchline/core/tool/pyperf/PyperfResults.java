package dev.benchline.core.tool.pyperf;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads the JSON of pyperf and of pyperformance. What all benchmarks or runs share is written once,
 * above them.
 */
public final class PyperfResults implements Format<List<Run>> {
  public static final String NAME = "pyperf";
  private static final ImmutableMap<String, String> CONTEXT =
      ImmutableMap.of(
          "hostname",
          Run.HOST,
          "cpu_model_name",
          "processor",
          "cpu_count",
          "processors",
          "python_version",
          "Python");

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "benchmarks") && file.hasJsonKey(3, "runs");
  }

  @Override
  public List<Run> read(InputFile file) {
    JsonFields json = file.json();
    ImportedRun figures = new ImportedRun(file, NAME);
    for (JsonFields benchmark : json.objects("benchmarks")) {
      List<JsonFields> runs = benchmark.objects("runs");
      Function<String, String> fact =
          key ->
              Stream.concat(runs.stream().limit(1), Stream.of(benchmark, json))
                  .map(level -> level.node().path("metadata").path(key).asText())
                  .filter(text -> !text.isEmpty())
                  .findFirst()
                  .orElse("");
      figures.started(fact.apply("date"));
      CONTEXT.forEach((key, name) -> figures.context(name, fact.apply(key)));
      Scale scale =
          switch (fact.apply("unit")) {
            case "byte" -> Scale.BYTES.noisy();
            case "integer" -> Scale.UNKNOWN;
            default -> Scale.SECONDS;
          };
      figures.samples(
          ImportedRun.series(fact.apply("name"), "", scale.mainMetric()),
          scale,
          runs.stream().flatMapToDouble(run -> Arrays.stream(run.numbers("values"))).toArray());
    }
    return figures.asOneRun();
  }
}
