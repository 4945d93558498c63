package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A harness that a project has. {@code folder} is where it was recognised, from the project's root.
 */
@Internal
public record FoundHarness(String name, Harness harness, Path folder) {
  private static final int DEEPEST = 2;

  /** The harnesses of the nearest folder that has any, from {@code start} up to {@code root}. */
  public static List<FoundHarness> around(Path start, Path root, Map<String, Harness> known) {
    return Stream.iterate(
            start.startsWith(root) ? start : root,
            folder -> folder != null && folder.startsWith(root),
            Path::getParent)
        .map(
            folder ->
                known.entrySet().stream()
                    .filter(one -> one.getValue().recognises(folder))
                    .map(
                        one ->
                            new FoundHarness(one.getKey(), one.getValue(), root.relativize(folder)))
                    .toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .map(FoundHarness::withoutRepeats)
        .orElse(List.of());
  }

  private static List<FoundHarness> withoutRepeats(List<FoundHarness> found) {
    List<FoundHarness> kept = new ArrayList<>();
    for (FoundHarness one : found) {
      if (kept.stream().noneMatch(earlier -> one.harness.buildsTheSameAs(earlier.harness))) {
        kept.add(one);
      }
    }
    return kept;
  }

  /** The projects in the folders below {@code top}, of the kinds that {@code top} is not. */
  public static List<FoundHarness> below(Path top, Path root, Map<String, Harness> known) {
    List<FoundHarness> found = new ArrayList<>();
    known.forEach(
        (name, harness) -> {
          if (!harness.recognises(top)) {
            SourceSearch.files(top)
                .filter(folder -> top.relativize(folder).getNameCount() <= DEEPEST)
                .filter(folder -> Files.isDirectory(folder) && harness.recognises(folder))
                .forEach(
                    folder -> found.add(new FoundHarness(name, harness, root.relativize(folder))));
          }
        });
    return found;
  }
}
