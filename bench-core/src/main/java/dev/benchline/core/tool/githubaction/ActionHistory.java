package dev.benchline.core.tool.githubaction;

import static java.util.Comparator.comparing;

import dev.benchline.core.Hashes;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import java.io.IOException;
import java.io.Reader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Reads the {@code data.js} in which github-action-benchmark keeps a history. Each suite becomes a
 * variant.
 */
public final class ActionHistory implements Format<List<Run>> {
  public static final String NAME = "github-action-history";

  private static final Pattern PREFIX = Pattern.compile("\\s*window\\.BENCHMARK_DATA\\s*=");

  @Override
  public boolean recognises(InputFile file) {
    return PREFIX.matcher(file.beginning(1 << 10)).lookingAt();
  }

  @Override
  public List<Run> read(InputFile file) {
    JsonFields suites = json(file).object("entries");
    List<Run> runs = new ArrayList<>();
    for (String suite : suites.keys()) {
      suites.objects(suite).forEach(entry -> runs.add(run(suite, entry)));
    }
    return runs.stream().sorted(comparing(Run::started)).toList();
  }

  private static JsonFields json(InputFile file) {
    try (Reader text = file.text()) {
      int read;
      do {
        read = text.read();
      } while (read >= 0 && read != '=');
      return new JsonFields(Json.MAPPER.readTree(text), file.path().toString());
    } catch (IOException e) {
      throw Json.error(file.path(), e);
    }
  }

  private static Run run(String suite, JsonFields entry) {
    // The id does not depend on the rest of the file, so a longer history adds only its new runs.
    String id = Hashes.of(suite, entry.node()).substring(0, 16);
    Run.Builder run =
        Run.builder(id, NAME, Instant.ofEpochMilli((long) entry.number("date")))
            .revision(Revision.label(entry.object("commit").text("id")));
    UnaryOperator<Scale> direction =
        switch (entry.text("tool", "")) {
          case "customBiggerIsBetter" -> Scale::rising;
          case "customSmallerIsBetter" -> Scale::falling;
          default -> UnaryOperator.identity();
        };
    ImportedRun figures = new ImportedRun(entry.where(), run);
    Set<String> names = new HashSet<>();
    for (JsonFields bench : entry.objects("benches")) {
      // Duplicate names in one old run must not block the import of the rest.
      if (names.add(bench.text("name"))) {
        ActionResults.add(bench, suite, direction, figures);
      } else {
        run.warn(
            suite + " has \"" + bench.text("name") + "\" twice in one run; only the first is kept");
      }
    }
    return run.build();
  }
}
