package dev.benchline.app;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.compare.baseline.BaseFinder;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.Executor;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What holds for all the work of one {@link Benchline}. It overrides {@code benchline.toml}, and
 * null leaves the default.
 */
public final class Settings {
  @Nullable Path store;
  @Nullable Path repository;
  Path projectOf = Path.of("");
  @Nullable String machine;
  @Nullable String branch;
  int depth = BaseFinder.DEFAULT_DEPTH;
  @Nullable String inputFormat;
  final List<String> higherIsBetter = new ArrayList<>();
  final List<String> lowerIsBetter = new ArrayList<>();
  final List<String> thresholds = new ArrayList<>();
  final List<com.google.inject.Module> plugins = new ArrayList<>();
  Map<String, String> variables = Environment.PROCESS.variables();
  Clock clock = Environment.PROCESS.clock();
  Executor executor = Environment.PROCESS.executor();
  Progress progress = Progress.SILENT;
  Consumer<String> warnings =
      warning ->
          System.getLogger(Benchline.class.getName()).log(System.Logger.Level.WARNING, warning);
  Consumer<BenchlineException> problems =
      problem -> {
        throw problem;
      };

  /** The folder of the store. By default it is {@code BENCHLINE_STORE}, else {@code .benchline}. */
  @CanIgnoreReturnValue
  public Settings store(@Nullable Path value) {
    store = value;
    return this;
  }

  /** The repository whose commits are the revisions. By default it is the project's own. */
  @CanIgnoreReturnValue
  public Settings repository(@Nullable Path value) {
    repository = value;
    return this;
  }

  /**
   * A file or folder of the project, where that is not the project of the folder that is opened.
   */
  @CanIgnoreReturnValue
  public Settings projectOf(Path value) {
    projectOf = value;
    return this;
  }

  /** The name that results are recorded under. Questions to history then take only this machine. */
  @CanIgnoreReturnValue
  public Settings machine(@Nullable String value) {
    machine = value;
    return this;
  }

  /** The branch whose history is read, and on which a base is looked for. */
  @CanIgnoreReturnValue
  public Settings branch(@Nullable String value) {
    branch = value;
    return this;
  }

  /** How many first parents to try when looking for a base. */
  @CanIgnoreReturnValue
  public Settings depth(int value) {
    depth = value;
    return this;
  }

  /** Reads files as this format, instead of recognising it. */
  @CanIgnoreReturnValue
  public Settings inputFormat(@Nullable String value) {
    inputFormat = value;
    return this;
  }

  /** Names a benchmark, metric or unit in which more is better, where a file does not say. */
  @CanIgnoreReturnValue
  public Settings higherIsBetter(String value) {
    higherIsBetter.add(value);
    return this;
  }

  /** The same for one in which less is better. */
  @CanIgnoreReturnValue
  public Settings lowerIsBetter(String value) {
    lowerIsBetter.add(value);
    return this;
  }

  /** Adds a limit as {@code --threshold} takes it, such as {@code 10%} or {@code size=4KiB}. */
  @CanIgnoreReturnValue
  public Settings threshold(String value) {
    thresholds.add(value);
    return this;
  }

  /** Adds extensions to those that are on the class path. */
  @CanIgnoreReturnValue
  public Settings plugin(com.google.inject.Module value) {
    plugins.add(value);
    return this;
  }

  /** The variables that Benchline reads, and that builds and benchmarks inherit. */
  @CanIgnoreReturnValue
  public Settings variables(Map<String, String> value) {
    variables = value;
    return this;
  }

  @CanIgnoreReturnValue
  public Settings clock(Clock value) {
    clock = value;
    return this;
  }

  @Internal
  @CanIgnoreReturnValue
  public Settings executor(Executor value) {
    executor = value;
    return this;
  }

  @CanIgnoreReturnValue
  public Settings progress(Progress value) {
    progress = value;
    return this;
  }

  /** Gets the warnings that belong to no result. By default they are logged. */
  @CanIgnoreReturnValue
  public Settings warnings(Consumer<String> value) {
    warnings = value;
    return this;
  }

  /**
   * Is told that a result could not be stored, and the result is still returned. By default the
   * error is thrown.
   */
  @CanIgnoreReturnValue
  public Settings problems(Consumer<BenchlineException> value) {
    problems = value;
    return this;
  }
}
