package dev.benchline.runner.backend.python;

import static java.util.stream.Collectors.joining;

import dev.benchline.core.Internal;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes every Python that a side starts import that side's modules. The work is done by {@code
 * benchline_imports.py}.
 */
@Internal
public final class OwnModules {
  private OwnModules() {}

  /** Where a project keeps its packages. */
  public static List<Path> folders(Path root) {
    return List.of(root, root.resolve("src"), root.resolve("python"));
  }

  /**
   * The environment variables that select the side's modules.
   *
   * @param top the folder that holds all of the side's files
   * @param root the project's root in there
   * @param origin the user's own copy of {@code top}, which may be the same folder
   * @param given folders that the user named for this side, which win over all others
   * @param usual the {@code PYTHONPATH} that the command would have had
   */
  public static Map<String, String> variables(
      Path top, Path root, Path origin, String given, String usual, Tools tools)
      throws BenchmarkFailure {

    Stream<String> own =
        Stream.of(root, top)
            .distinct()
            .flatMap(folder -> folders(folder).stream())
            .map(Path::toString);
    return Map.of(
        "PYTHONPATH", searchPath(Stream.of(BundledSources.pythonFolder(tools).toString(), usual)),
        "BENCHLINE_MODULES", searchPath(Stream.concat(Stream.of(given), own)),
        "BENCHLINE_SIDE", top.toString(),
        "BENCHLINE_ORIGIN", origin.toString());
  }

  private static String searchPath(Stream<String> folders) {
    return folders.filter(folder -> !folder.isEmpty()).collect(joining(":"));
  }
}
