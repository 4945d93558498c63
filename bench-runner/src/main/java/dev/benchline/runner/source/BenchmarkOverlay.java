package dev.benchline.runner.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.Program;
import dev.benchline.core.suite.Programs;
import dev.benchline.runner.backend.Backends;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gives a side the benchmarks of the working tree, and none of the code that they measure. Each
 * kind of benchmark only says which files define it.
 */
public final class BenchmarkOverlay {
  private static final Pattern BENCHMARK_PATH =
      Pattern.compile("(?i)(^|[^a-z])bench(es|marks?|marking)?([^a-z]|$)");

  private final SideFiles side;
  private final ProjectFiles origin;
  private final SuiteOptions suite;
  private final boolean takesBenchmarks;
  private final Set<Path> lent;

  /** What it lends is added to {@code lent}. */
  BenchmarkOverlay(SideFiles side, SuiteOptions suite, boolean takesBenchmarks, Set<Path> lent) {
    this.lent = lent;
    this.side = side;
    this.origin = side.origin();
    this.suite = suite;
    this.takesBenchmarks = takesBenchmarks;
  }

  /**
   * The one rule. A revision that is compared gets those of these files that it lacks, and under
   * {@code --same-suite} all of them. With them comes what it lacks in folders such as {@code
   * bench}.
   *
   * @param isBenchmark is asked of paths from the top
   */
  public void lendBenchmarks(Stream<Path> candidates, Predicate<Path> isBenchmark) {
    List<Path> wanted =
        candidates
            .filter(
                path ->
                    takesBenchmarks
                        && (suite.sameSuite || !side.tree().has(path))
                        && isBenchmark.test(path))
            .toList();
    wanted.forEach(path -> lend(path, true));
    if (!wanted.isEmpty()) {
      lendMissing(seenByGit().filter(this::isInBenchmarkFolder));
    }
  }

  /** Lends those of these files that the side lacks, whatever it is used for. */
  public void lendMissing(Stream<Path> files) {
    files.toList().forEach(path -> lend(path, false));
  }

  void lendKernels(Backends backends) {
    List<String> present =
        suite.paths.stream().filter(path -> Files.exists(side.start().resolve(path))).toList();
    Map<Path, Program> programs =
        Maps.uniqueIndex(
            Programs.find(present, side.start()::resolve, side.userRoot(), backends.extensions()),
            program -> fromTop(program.file()));
    lendBenchmarks(
        programs.keySet().stream(),
        path ->
            suite.specFile != null
                || !NamedFiles.datasets(requireNonNull(programs.get(path)), backends).isEmpty());
    if (!lent.isEmpty()) {
      lendMissing(
          Stream.concat(
              Sets.intersection(lent, programs.keySet()).stream()
                  .map(path -> Path.of(path + "." + suite.tuningExtension)),
              suite.referenceFiles.values().stream()
                  .map(file -> fromTop(side.userRoot().resolve(file)))));
    }
  }

  /** By their paths from the top. */
  public Set<Path> lent() {
    return lent;
  }

  /** The files and folders of the user's tree that are words of a script. */
  public Stream<Path> namedIn(String script) {
    return NamedFiles.inScript(script, side.userRoot())
        .filter(path -> path.startsWith(origin.top()) && !side.userRoot().startsWith(path))
        .map(this::fromTop)
        .filter(path -> origin.environments().stream().noneMatch(path::startsWith));
  }

  public boolean isInBenchmarkFolder(Path path) {
    Path file = origin.top().resolve(path);
    return file.startsWith(side.userRoot())
        && BENCHMARK_PATH.matcher(side.userRoot().relativize(file).toString()).find();
  }

  public Stream<Path> seenByGit() {
    return Stream.concat(origin.tracked().stream(), origin.untracked().stream());
  }

  public boolean isSeenByGit(Path path) {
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
