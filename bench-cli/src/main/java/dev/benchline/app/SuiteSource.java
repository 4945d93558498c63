package dev.benchline.app;

import com.google.inject.TypeLiteral;
import dev.benchline.app.config.Project;
import dev.benchline.app.config.Survey;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.ShellWords;
import dev.benchline.core.Words;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.harness.FoundHarness;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.UnsupportedBenchmarks;
import dev.benchline.runner.measure.ExternalCommand;
import dev.benchline.runner.measure.Suite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds the benchmarks that a request means: a typed command, the named or configured paths, or
 * else whatever the project has.
 */
record SuiteSource(Services services, SuiteRequest<?> request) {
  Suite of(List<String> paths) {
    Project project = services.project();
    boolean isWholeProject =
        paths.isEmpty() || (paths.size() == 1 && project.isWholeProject(paths.get(0)));
    if (request.run != null) {
      if (!paths.isEmpty() || request.harness != null) {
        throw new BenchlineException(
            "--run is the benchmark, so it takes no path and no --harness; put the whole command in quotes");
      }
      return withoutCommands().typedCommand(typed(request.run));
    } else if (request.harness == null
        && (!isWholeProject
            || !project.config().commands().isEmpty()
            || (paths.isEmpty() && !project.config().paths().isEmpty()))) {
      return ofPaths(project.suitePaths(paths), paths);
    } else if (!isWholeProject) {
      throw new BenchlineException(
          "--harness takes the whole project; pick some of its benchmarks with --filter");
    }
    List<FoundHarness> found =
        FoundHarness.around(
            paths.isEmpty() ? services.environment.folder() : project.root(),
            project.root(),
            harnesses());
    if (request.harness == null && !paths.isEmpty() && found.isEmpty()) {
      return ofPaths(paths, paths);
    }
    Survey survey =
        request.harness == null
            ? Survey.of(project.root(), services.get(Backends.class), found.isEmpty())
            : Survey.EMPTY;
    if (survey.programs() == 0) {
      nameWhatIsLeftOut(found);
    }
    if (survey.programs() > 0) {
      services.announce(
          "Found " + Words.count(survey.programs(), "program") + " with a test block");
      return ofPaths(paths.isEmpty() ? project.fromWorkingFolder(survey.paths()) : paths, paths);
    } else if (found.isEmpty()) {
      throw unrecognised(project.root());
    }
    Suite suite = withoutCommands();
    for (FoundHarness one : found) {
      services.announce(
          "Found "
              + one.harness().description()
              + (one.folder().toString().isEmpty() ? "" : " in " + one.folder()));
      suite.harness(one);
    }
    return suite;
  }

  /** A harness that runs names the kinds that nothing drives itself, with its results. */
  private void nameWhatIsLeftOut(List<FoundHarness> found) {
    Path root = services.project().root();
    if (found.isEmpty()) {
      UnsupportedBenchmarks.in(root).forEach(services::announce);
    }
    FoundHarness.below(
            found.isEmpty() ? root : root.resolve(found.get(0).folder()), root, harnesses())
        .forEach(
            one ->
                services.announce(
                    "%s holds %s, which is left out; run Benchline in that folder"
                        .formatted(one.folder(), one.harness().description())));
  }

  private Map<String, Harness> harnesses() {
    return request.harness == null
        ? services.extensions().named(TypeLiteral.get(Harness.class))
        : Map.of(request.harness, services.named(Harness.class, "harness", request.harness));
  }

  private Suite ofPaths(List<String> files, List<String> typed) {
    return new Suite(files)
        .definitions(
            services.project().definitions(typed),
            file -> services.project().definitionsIn(file, typed));
  }

  /** The variants of each revision still hold, and its own commands do not. */
  private Suite withoutCommands() {
    return new Suite(List.of())
        .definitions(
            services.project().definitions(List.of()).withCommands(List.of()),
            file -> services.project().definitionsIn(file, List.of()).withCommands(List.of()));
  }

  private ExternalCommand typed(String run) {
    if (run.isBlank()) {
      throw new BenchlineException("--run needs a command");
    }
    String folder = services.project().root().relativize(services.environment.folder()).toString();
    String enter = folder.isEmpty() ? "" : "cd " + ShellWords.quote("./" + folder) + "; ";
    return new ExternalCommand(
        enter + run, request.build.isBlank() ? "" : enter + request.build, enter + run, "");
  }

  private BenchlineException unrecognised(Path root) {
    String build =
        Stream.of(
                Map.entry("Makefile", "make"),
                Map.entry(
                    "CMakeLists.txt",
                    "cmake -B out -DCMAKE_BUILD_TYPE=Release && cmake --build out"),
                Map.entry("Cargo.toml", "cargo build --release"),
                Map.entry("go.mod", "go build ./..."),
                Map.entry(
                    "meson.build", "meson setup out --buildtype=release && meson compile -C out"),
                Map.entry("pom.xml", "mvn -q -DskipTests package"),
                Map.entry("package.json", "npm ci"))
            .filter(known -> Files.exists(root.resolve(known.getKey())))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse("make");
    return new BenchlineException(
        "nothing to run: "
            + root
            + " has no "
            + (request.harness == null
                ? "source file with a test block, and no benchmarks of "
                    + Words.list(List.copyOf(harnesses().keySet()))
                : "benchmarks of " + request.harness)
            + ". Say how to build and run it:\n  benchline ab --build "
            + ShellWords.quote(build)
            + " --run './PROGRAM ARGUMENTS'\nOr name the files or folders to run, or list them as \"paths\" in benchline.toml");
  }
}
