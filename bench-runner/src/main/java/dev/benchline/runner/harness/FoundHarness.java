package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A harness that a project has. {@code folder} is where it was recognised, from the project's root.
 */
@Internal
public record FoundHarness(String name, Harness harness, Path folder) {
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
        .orElse(List.of());
  }
}
