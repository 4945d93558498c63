package dev.benchline.core.tool.hyperfine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Optional;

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
    for (JsonFields result : file.json().objects("results")) {
      Series series =
          ImportedRun.series(
              result.text("command"),
              ImportedRun.dataset(result.textMap("parameters")),
              Series.TIME);
      // With --ignore-failure, the times of failed runs stay in the file. A signal gives null.
      Optional<JsonNode> failure =
          result
              .node()
              .path("exit_codes")
              .valueStream()
              .filter(code -> code.isNull() || code.asDouble(1) != 0)
              .findFirst();
      if (failure.isPresent()) {
        figures.fail(
            series,
            Outcome.Cause.CRASH,
            failure.get().isNull() ? "ended by a signal" : "exit status " + failure.get());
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
}
