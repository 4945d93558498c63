package dev.benchline.core.tool.meson;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads {@code meson-logs/benchmarklog.json}, which has a line for each run of a benchmark. The
 * time is that of the whole process.
 */
public final class MesonResults implements Format<List<Run>> {
  public static final String NAME = "meson";

  @Override
  public boolean recognises(InputFile file) {
    return Stream.of("duration", "returncode", "starttime")
        .allMatch(key -> file.hasJsonKey(1, key));
  }

  @Override
  public List<Run> read(InputFile file) {
    ListMultimap<String, JsonFields> runs = LinkedListMultimap.create();
    TextLines.forEach(
        file,
        line -> {
          if (!line.isBlank()) {
            JsonFields run = parse(line, file);
            // The name has no colon, and follows the project and the suites.
            runs.put(run.text("name").replaceFirst("^(\\S+ / |.*:)", ""), run);
          }
        });
    ImportedRun figures = new ImportedRun(file, NAME);
    runs.asMap()
        .forEach((name, own) -> add(ImportedRun.series(name, "", Series.TIME), own, figures));
    return figures.asOneRun();
  }

  private static void add(Series series, Collection<JsonFields> runs, ImportedRun figures) {
    for (JsonFields run : runs) {
      String result = run.text("result");
      if (result.equals("SKIP")) {
        figures.skip(series, "it skipped itself");
        return;
      } else if (!result.equals("OK")) {
        figures.fail(
            series,
            result.equals("TIMEOUT") ? Outcome.Cause.TIMEOUT : Outcome.Cause.CRASH,
            result + "\n" + run.text("stderr", ""));
        return;
      }
    }
    figures.samples(
        series, Scale.SECONDS, runs.stream().mapToDouble(run -> run.number("duration")).toArray());
  }

  private static JsonFields parse(String line, InputFile file) {
    try {
      return new JsonFields(Json.MAPPER.readTree(line), file.path().toString());
    } catch (IOException e) {
      throw Json.error(file.path(), e);
    }
  }
}
