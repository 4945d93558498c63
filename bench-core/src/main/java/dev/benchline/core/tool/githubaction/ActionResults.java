package dev.benchline.core.tool.githubaction;

import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Reads the custom file of github-action-benchmark, in which only the unit says which way is
 * better.
 */
public final class ActionResults implements Format<List<Run>> {
  public static final String NAME = "github-action-benchmark";

  @Override
  public boolean recognises(InputFile file) {
    return file.beginning(1 << 10).strip().startsWith("[") && file.hasJsonKey(2, "name");
  }

  @Override
  public List<Run> read(InputFile file) {
    ImportedRun figures = new ImportedRun(file, NAME);
    file.jsonList().forEach(entry -> add(entry, "", UnaryOperator.identity(), figures));
    return figures.asOneRun();
  }

  static void add(
      JsonFields entry, String suite, UnaryOperator<Scale> direction, ImportedRun figures) {
    // Go's further metrics follow a tab. The action also stores each as an entry of its own.
    Scale scale = direction.apply(Scale.of(entry.text("unit", "").replaceFirst("(?s)\t.*", "")));
    figures.samples(
        new Series(entry.text("name"), "", "", suite, scale.mainMetric()),
        scale,
        entry.figure("value"));
  }
}
