package dev.benchline.core.tool.rust;

import com.google.common.collect.ImmutableSet;
import dev.benchline.core.Hashes;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.FolderFormat;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Reads criterion's folder, {@code target/criterion}, which has samples; or else what it prints.
 */
public final class CriterionResults implements FolderFormat {
  public static final String NAME = "criterion";
  private static final String LATEST = "new/benchmark.json";
  private static final ImmutableSet<String> OWN_FILES =
      ImmutableSet.of("benchmark.json", "estimates.json", "sample.json", "tukey.json");

  @Override
  public boolean recognises(InputFile input) {
    if (!Files.isDirectory(input.path())) {
      return CargoBenchText.CRITERION.matcher(CargoBenchText.beginning(input)).find();
    }
    List<Path> files = InputPaths.inFolder(input.path());
    return files.stream().anyMatch(file -> file.endsWith(LATEST))
        && files.stream()
            .map(file -> file.toFile().getName())
            .filter(name -> name.endsWith(".json"))
            .allMatch(OWN_FILES::contains);
  }

  @Override
  public List<Run> read(InputFile input) {
    if (!Files.isDirectory(input.path())) {
      return CargoBenchText.read(input, NAME);
    }
    List<Path> benchmarks =
        InputPaths.inFolder(input.path()).stream().filter(file -> file.endsWith(LATEST)).toList();
    String id = Hashes.id(benchmarks.stream().map(file -> samples(file).hash()).toList());
    ImportedRun figures =
        new ImportedRun(input.path().toString(), Run.builder(id, NAME, Run.UNDATED));
    for (Path benchmark : benchmarks) {
      JsonFields sample = samples(benchmark).json();
      double[] iterations = sample.numbers("iters");
      double[] nanos = sample.numbers("times");
      if (iterations.length != nanos.length) {
        throw sample.error("\"iters\" and \"times\" must be equally long");
      }
      Arrays.setAll(nanos, i -> nanos[i] / iterations[i]);
      figures.samples(
          ImportedRun.series(new InputFile(benchmark).json().text("full_id"), "", Series.TIME),
          Scale.NANOSECONDS,
          nanos);
    }
    return figures.asOneRun();
  }

  private static InputFile samples(Path benchmark) {
    return new InputFile(benchmark.resolveSibling("sample.json"));
  }
}
