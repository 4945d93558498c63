package dev.benchline.runner.measure;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import dev.benchline.core.Glob;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.harness.FoundHarness;
import dev.benchline.runner.revision.CompilerRecipe;
import dev.benchline.runner.shard.Durations;
import dev.benchline.runner.source.CommandDefinition;
import dev.benchline.runner.source.Definitions;
import dev.benchline.runner.source.NamedFiles;
import dev.benchline.runner.source.SuiteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which benchmarks to take, and how to start and check them. Each setter returns this object. */
public final class Suite {
  /** Stands for no limit, while staying far from overflow. */
  private static final Duration FOREVER = Duration.ofDays(36_500);

  private final SuiteOptions options;

  /** Files, and folders to search. Relative paths start from the working folder. */
  public Suite(List<String> paths) {
    options = new SuiteOptions(paths);
  }

  /** The folder that benchmark names start from; by default the working folder. */
  public Suite root(Path folder) {
    options.root = folder.toAbsolutePath();
    return this;
  }

  public Suite onlyEntry(String name) {
    options.entry = name;
    return this;
  }

  public Suite onlyDatasets(Glob names) {
    options.datasets = names;
    return this;
  }

  /** Takes only the benchmarks in whose name the pattern is found. */
  public Suite filter(Pattern pattern) {
    options.filter = pattern;
    return this;
  }

  /** Adds the benchmarks that the project has in a harness of its own. */
  @Internal
  public Suite harness(FoundHarness found) {
    options.harnesses.add(found);
    return this;
  }

  /**
   * Takes one part of the suite. The parts cover it exactly once, provided that all are given the
   * same {@code earlier} durations; {@link dev.benchline.core.result.Shards} joins their runs.
   */
  public Suite shard(Shard part, Durations earlier) {
    options.shard = part;
    options.durations = earlier;
    return this;
  }

  /** The repository whose commits are the revisions; by default the one that holds the root. */
  public Suite repository(Repository tested) {
    options.repository = tested;
    return this;
  }

  /**
   * Makes a revision mean the compiler built from it. The suite is then always the working tree's.
   */
  public Suite compilerRecipe(CompilerRecipe howToBuild) {
    options.definitions = options.definitions.withRecipe(howToBuild);
    return this;
  }

  /** Takes the test block from this file, in place of each program's own. */
  public Suite specFile(Path file) {
    options.specFile = file;
    return this;
  }

  public Suite excludeTag(String tag) {
    options.excludedTags.add(tag);
    return this;
  }

  /** Leaves out the files in whose path the pattern is found. */
  public Suite ignoreFiles(Pattern pattern) {
    options.ignoredFiles.add(pattern);
    return this;
  }

  /** Adds a rule. The first that matches a dataset applies. */
  public Suite tolerance(Tolerance.Rule rule) {
    options.tolerances.add(rule);
    return this;
  }

  /** Adds a rule. The first that matches a benchmark applies. */
  public Suite reference(ReferenceRule rule) {
    options.referenceEntries.putIfAbsent(rule.benchmark(), rule.entry());
    options.referenceFiles.putIfAbsent(rule.benchmark(), rule.file());
    return this;
  }

  /** Adds an existing executable to what the paths select. */
  public Suite command(ExternalCommand command) {
    options.definitions =
        options.definitions.withCommands(
            ImmutableList.<CommandDefinition>builder()
                .addAll(options.commands())
                .add(command)
                .build());
    return this;
  }

  /** As {@link #command}, for one that holds for every revision, whatever that defines. */
  @Internal
  public Suite typedCommand(ExternalCommand command) {
    options.isCommandTyped = true;
    return command(command);
  }

  /**
   * Gives the working tree's definitions, and the way to read those of another revision from its
   * file.
   */
  @Internal
  public Suite definitions(Definitions own, Function<Path, Definitions> reader) {
    options.definitions = own;
    options.definitionsReader = reader;

    return this;
  }

  /**
   * Lets every side use this file or folder of the working tree as it is. The path starts from the
   * root.
   */
  public Suite share(String path) {
    options.shared.add(path);
    return this;
  }

  /**
   * Lets every side really write to this folder, where it would write to a layer of its own. The
   * path is absolute, or starts from the root or from {@code ~}.
   */
  public Suite writable(String folder) {
    options.writable.add(folder);
    return this;
  }

  /**
   * Lets builds and benchmarks inherit this variable, although it is a token of GitHub or GitLab.
   */
  public Suite passVariable(String name) {
    options.passedVariables.add(name);
    return this;
  }

  /** The working tree's programs, and the files that their test blocks and the commands name. */
  @Internal
  public Stream<Path> files(Backends backends, Path start) {
    return NamedFiles.of(options, backends.withFirst(options.definitions.backends()), start);
  }

  /**
   * Runs the working tree's benchmarks against the code of every revision, in place of that
   * revision's own.
   */
  public Suite sameSuite(boolean same) {
    options.sameSuite = same;
    return this;
  }

  /** The formats in which such executables may give their results; by default the built-in ones. */
  public Suite resultFiles(ResultFiles formats) {
    options.resultFiles = formats;
    return this;
  }

  /** Starts each server as an argument of this program. */
  public Suite runner(String program) {
    options.runner = program;
    return this;
  }

  /** Servers get {@code PROGRAM.EXTENSION} as their tuning file, if it exists; null for none. */
  public Suite tuningExtension(@Nullable String extension) {
    options.tuningExtension = extension;
    return this;
  }

  /** Gives servers a file in the store, with this extension, to cache their kernels in. */
  public Suite cacheExtension(String extension) {
    options.cacheExtension = extension;
    return this;
  }

  /** The compiler that makes {@code auto output}; by default the one under test. */
  public Suite referenceCompiler(String compiler) {
    options.referenceCompiler = compiler;
    return this;
  }

  /** Replaces the name that is made from the hardware. */
  public Suite machineName(String name) {
    options.machineName = name;
    return this;
  }

  /** Uses the executable beside each program. */
  public Suite skipCompilation(boolean skip) {
    options.skipCompilation = skip;
    return this;
  }

  /**
   * Gives each argument of a random input its own seed in {@code .fut} files too, whose data is
   * otherwise that of Futhark's tools.
   */
  public Suite distinctSeeds(boolean distinct) {
    options.distinctSeeds = distinct;
    return this;
  }

  /** How many programs are prepared at once. */
  public Suite concurrency(int programs) {
    checkArgument(programs > 0);
    options.concurrency = programs;
    return this;
  }

  /** The limit for all the calls of one dataset; zero or less for none. */
  public Suite timeout(Duration limit) {
    options.timeout = orForever(limit);
    return this;
  }

  /** The limit for one step of a build; zero or less for none. */
  public Suite compileTimeout(Duration limit) {
    options.compileTimeout = orForever(limit);
    return this;
  }

  @Internal
  public SuiteOptions options() {
    return options;
  }

  private static Duration orForever(Duration limit) {
    return limit.isNegative() || limit.isZero() ? FOREVER : Comparators.min(limit, FOREVER);
  }
}
