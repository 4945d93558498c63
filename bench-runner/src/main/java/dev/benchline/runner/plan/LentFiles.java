package dev.benchline.runner.plan;

import dev.benchline.core.Program;
import dev.benchline.core.suite.Programs;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.revision.FileKinds;
import dev.benchline.runner.revision.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives a side the benchmarks of the working tree, and none of the code that they measure. */
public final class LentFiles {
  private static final Pattern BENCHMARK_PATH =
      Pattern.compile("(?i)(^|[^a-z])bench(es|marks?|marking)?([^a-z]|$)");

  private final SideFiles side;
  private final ProjectFiles origin;
  private final SuiteSettings suite;
  private final Set<Path> lent = new TreeSet<>();

  public LentFiles(SideFiles side, SuiteSettings suite) {
    this.side = side;
    this.origin = side.origin();
    this.suite = suite;
  }

  /**
   * Lends the programs that the side lacks, or for the same suite all of them. Returns what it
   * lent.
   */
  Set<Path> lendKernels(Backends backends) {
    List<String> present =
        suite.paths().stream().filter(path -> Files.exists(side.start().resolve(path))).toList();
    for (Program program :
        Programs.find(present, side.start()::resolve, side.userRoot(), backends.extensions())) {
      if (program.file().startsWith(origin.top())
          && (suite.sameSuite() || !side.tree().has(fromTop(program.file())))
          && isBenchmark(program, backends)) {
        lend(fromTop(program.file()), suite.sameSuite());
        lend(fromTop(Path.of(program.file() + "." + suite.tuningExtension())), false);
      }
    }
    if (!lent.isEmpty()) {
      suite
          .references()
          .forEach(rule -> lend(fromTop(side.userRoot().resolve(rule.file())), false));
      inBenchmarkFolders().forEach(path -> lend(path, false));
    }
    return lent;
  }

  private boolean isBenchmark(Program program, Backends backends) {
    return suite.specFile() != null || !NamedFiles.datasets(program, backends).isEmpty();
  }

  /**
   * Before a command's build, lends the files that its lines name and the side lacks.
   *
   * @param isNew true if the side's revision has no such command, and is to run the working tree's
   *     all the same
   */
  public void lendToBuild(CommandDefinition command, boolean isNew) {
    for (Path named :
        named(command.build() + "\n" + command.run())
            .filter(path -> !side.tree().has(path))
            .toList()) {
      Stream<Path> files =
          Files.isDirectory(origin.top().resolve(named))
              ? seenByGit().filter(path -> path.startsWith(named))
              : Stream.of(named);
      files
          .filter(
              path ->
                  !origin.isBuilt(path)
                      && (!FileKinds.isCode(path)
                          || isBenchmarkPath(path)
                          || (isNew && isSeenByGit(path))))
          .forEach(path -> lend(path, false));
    }
    if (suite.sameSuite()) {
      Stream.concat(inBenchmarkFolders(), named(command.run()).filter(this::isSeenByGit))
          .forEach(path -> lend(path, true));
    } else if (isNew) {
      inBenchmarkFolders().forEach(path -> lend(path, false));
    }
  }

  public boolean hasLent() {
    return !lent.isEmpty();
  }

  /** The side's own copies of the files that a script names, and that are data which git sees. */
  public Stream<Path> dataNamed(String script) {
    return named(script)
        .filter(this::isSeenByGit)
        .map(side.top()::resolve)
        .filter(
            file ->
                Files.isRegularFile(file) && !Files.isExecutable(file) && !FileKinds.isCode(file));
  }

  /** After the build, lends the data that the command names, however large it is. */
  public void lendToRun(CommandDefinition command, boolean alsoDerived) {
    named(command.run())
        .filter(
            path -> origin.leftOut().stream().anyMatch(path::startsWith) && !side.tree().has(path))
        .flatMap(origin::filesIn)
        .filter(path -> alsoDerived || !(origin.isBuilt(path) || FileKinds.isCode(path)))
        .toList()
        .forEach(path -> lend(path, false));
  }

  /** The files and folders of the user's tree that are words of a script. */
  public Stream<Path> named(String script) {
    return NamedFiles.inScript(script, side.userRoot())
        .filter(path -> path.startsWith(origin.top()) && !side.userRoot().startsWith(path))
        .map(this::fromTop)
        .filter(path -> origin.environments().stream().noneMatch(path::startsWith));
  }

  private Stream<Path> inBenchmarkFolders() {
    return seenByGit().filter(this::isBenchmarkPath);
  }

  private boolean isBenchmarkPath(Path path) {
    Path file = origin.top().resolve(path);
    return file.startsWith(side.userRoot())
        && BENCHMARK_PATH.matcher(side.userRoot().relativize(file).toString()).find();
  }

  private Stream<Path> seenByGit() {
    return Stream.concat(origin.tracked().stream(), origin.untracked().stream());
  }

  private boolean isSeenByGit(Path path) {
    return origin.tracked().contains(path) || origin.untracked().contains(path);
  }

  private void lend(Path path, boolean replacing) {
    if (!path.startsWith("..")
        && Files.isRegularFile(origin.top().resolve(path))
        && (replacing || !side.tree().has(path))) {
      side.tree().copy(origin.top(), path);
      lent.add(path);
    }
  }

  private Path fromTop(Path file) {
    return origin.top().relativize(file.normalize());
  }
}
