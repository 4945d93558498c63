package dev.benchline.core.tool.rust;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Namesakes;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.FolderFormat;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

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
    String id =
        Hashes.id(benchmarksIn(input.path()).stream().map(file -> samples(file).hash()).toList());
    ImportedRun figures =
        new ImportedRun(input.path().toString(), Run.builder(id, NAME, Run.UNDATED));
    loopsIn(input.path())
        .forEach(
            (name, loops) ->
                figures.samples(
                    ImportedRun.series(name, "", Series.TIME),
                    Scale.NANOSECONDS,
                    Doubles.toArray(loops.iterationNanos())));
    return figures.asOneRun();
  }

  /** One benchmark: the time of an iteration in each of its loops, and the time of them all. */
  @Internal
  public record Loops(List<Double> iterationNanos, double totalNanos) {}

  /** By the benchmarks' whole names. Those that repeat are numbered. */
  @Internal
  public static Map<String, Loops> loopsIn(Path folder) {
    Map<String, Loops> all = new LinkedHashMap<>();
    Multiset<String> names = HashMultiset.create();
    for (Path benchmark : benchmarksIn(folder)) {
      JsonFields sample = samples(benchmark).json();
      double[] iterations = sample.numbers("iters");
      double[] nanos = sample.numbers("times");
      if (iterations.length != nanos.length) {
        throw sample.error("\"iters\" and \"times\" must be equally long");
      }
      String name = new InputFile(benchmark).json().text("full_id");
      all.put(
          Namesakes.name(name, names.add(name, 1) + 1),
          new Loops(
              IntStream.range(0, nanos.length).mapToObj(i -> nanos[i] / iterations[i]).toList(),
              Arrays.stream(nanos).sum()));
    }
    return all;
  }

  private static List<Path> benchmarksIn(Path folder) {
    return InputPaths.inFolder(folder).stream().filter(file -> file.endsWith(LATEST)).toList();
  }

  private static InputFile samples(Path benchmark) {
    return new InputFile(benchmark.resolveSibling("sample.json"));
  }
}
