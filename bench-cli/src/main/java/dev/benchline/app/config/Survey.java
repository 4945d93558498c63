package dev.benchline.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.google.common.io.Resources;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.Program;
import dev.benchline.core.git.Repository;
import dev.benchline.core.suite.Programs;
import dev.benchline.core.suite.Spec;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a folder holds, and the first settings that follow from it.
 *
 * @param paths the folders and files that hold programs
 * @param branch the repository's default branch
 */
public record Survey(List<String> paths, int programs, String branch) {
  public static Survey of(Path root, Backends backends) {
    List<Path> found =
        Programs.find(List.of("."), root::resolve, root, backends.extensions()).stream()
            .filter(program -> hasDatasets(program, backends))
            .map(program -> Path.of(program.name()))
            .toList();
    Set<Path> homes =
        found.stream()
            .map(file -> requireNonNullElse(file.getParent(), file))
            .collect(toCollection(TreeSet::new));
    List<String> outermost =
        homes.stream()
            .filter(
                home ->
                    homes.stream()
                        .noneMatch(other -> !other.equals(home) && home.startsWith(other)))
            .map(Path::toString)
            .toList();
    String branch = Repository.containing(root).map(Repository::defaultBranch).orElse("");
    return new Survey(outermost, found.size(), branch.isEmpty() ? "main" : branch);
  }

  private static boolean hasDatasets(Program program, Backends backends) {
    String marker =
        backends
            .named(backends.resolve(Variant.PLAIN, program.extension()).orElseThrow().backend())
            .commentMarker();
    try {
      return !Spec.read(program.file(), marker).datasets().isEmpty();
    } catch (BenchlineException broken) {
      // A run will name the mistake.
      return true;
    }
  }

  public String configuration() {
    String listed =
        paths.isEmpty()
            ? "# paths = [\"benchmarks\"]"
            : paths.stream().map(Survey::quoted).collect(joining(", ", "paths = [", "]"));
    return model(Config.FILE_NAME).replace("@BRANCH@", quoted(branch)).replace("@PATHS@", listed);
  }

  /** One of the example workflows, for the configured suite and this branch. */
  public String workflow(String name) {
    return model(name)
        .replaceAll("benchline (run|ab) benchmarks ", "benchline $1 ")
        .replace("branches: [main]", "branches: [" + quoted(branch) + "]")
        .replace("--branch main", "--branch \"$GITHUB_REF_NAME\"");
  }

  /** A JSON string is also one of TOML and of YAML. */
  private static String quoted(String text) {
    return Json.MAPPER.getNodeFactory().textNode(text).toString();
  }

  private static String model(String name) {
    try {
      return Resources.toString(Resources.getResource(Survey.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
