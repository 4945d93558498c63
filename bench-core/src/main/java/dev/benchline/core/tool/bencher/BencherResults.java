package dev.benchline.core.tool.bencher;

import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/** Reads the Bencher Metric Format. Only Bencher's built-in measures have a known unit. */
public final class BencherResults implements Format<List<Run>> {
  public static final String NAME = "bencher";

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(3, "value");
  }

  @Override
  public List<Run> read(InputFile file) {
    JsonFields json = file.json();
    ImportedRun figures = new ImportedRun(file, NAME);
    for (String benchmark : json.keys()) {
      JsonFields measures = json.object(benchmark);
      for (String measure : measures.keys()) {
        double value = measures.object(measure).figure("value");
        BiConsumer<String, Scale> add =
            (metric, scale) ->
                figures.samples(ImportedRun.series(benchmark, "", metric), scale, value);
        switch (measure.toLowerCase(Locale.ROOT).replace(' ', '-')) {
          case "latency" -> add.accept(Series.TIME, Scale.NANOSECONDS);
          case "throughput" -> add.accept("throughput", Scale.of("ops/s").rising());
          case "build-time" -> add.accept("build-time", Scale.SECONDS);
          case "file-size" -> add.accept("file-size", Scale.BYTES);
          default -> add.accept(measure, Scale.directedBy(measure, ""));
        }
      }
    }
    return figures.asOneRun();
  }
}
