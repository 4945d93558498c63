package dev.benchline.runner.measure;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import dev.benchline.core.Glob;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.harness.FoundHarness;
import dev.benchline.runner.plan.CommandDefinition;
import dev.benchline.runner.plan.Definitions;
import dev.benchline.runner.plan.NamedFiles;
import dev.benchline.runner.plan.ReferenceChoice;
import dev.benchline.runner.plan.SuiteSettings;
import dev.benchline.runner.revision.CompilerRecipe;
import dev.benchline.runner.shard.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which benchmarks to take, and how to start and check them. Each setter returns this object. */
public final class Suite {
  /** Stands for no limit, while staying far from overflow. */
  private static final Duration FOREVER = Duration.ofDays(36_500);

  private final List<String> paths;
  private Path root = Path.of("").toAbsolutePath();
  private @Nullable String entry;
  private Glob datasets = Glob.ANY;
  private @Nullable Pattern filter;
  private final List<FoundHarness> harnesses = new ArrayList<>();
  private @Nullable Repository repository;
  private @Nullable CompilerRecipe recipe;
  private @Nullable Path specFile;
  private final Set<String> excludedTags = new HashSet<>(Set.of("nobench", "disable"));
  private final List<Pattern> ignoredFiles = new ArrayList<>();
  private final List<Tolerance.Rule> tolerances = new ArrayList<>();
  private final List<ReferenceChoice> references = new ArrayList<>();
  private final List<CommandDefinition> commands = new ArrayList<>();
  private final List<String> shared = new ArrayList<>();
  private final List<String> passedVariables = new ArrayList<>();
  private Definitions configured = Definitions.NONE;
  private Function<Path, Definitions> definitionsReader = file -> Definitions.NONE;
  private ResultFiles resultFiles = new ResultFiles();
  private @Nullable String runner;
  private @Nullable String tuningExtension = "tuning";
  private @Nullable String cacheExtension;
  private @Nullable String referenceCompiler;
  private @Nullable String machineName;
  private @Nullable Shard shard;
  private Durations durations = Durations.NONE;
  private boolean skipCompilation;
  private boolean distinctSeeds;
  private boolean sameSuite;
  private int concurrency = Runtime.getRuntime().availableProcessors();
  private Duration timeout = Duration.ofHours(1);
  private Duration compileTimeout = Duration.ofHours(1);

  /** Files, and folders to search. Relative paths start from the working folder. */
  public Suite(List<String> paths) {
    this.paths = List.copyOf(paths);
  }

  /** The folder that benchmark names start from; by default the working folder. */
  public Suite root(Path folder) {
    root = folder.toAbsolutePath();
    return this;
  }

  public Suite onlyEntry(String name) {
    entry = name;
    return this;
  }

  public Suite onlyDatasets(Glob names) {
    datasets = names;
    return this;
  }

  /** Takes only the benchmarks in whose name the pattern is found. */
  public Suite filter(Pattern pattern) {
    filter = pattern;
    return this;
  }

  /** Adds the benchmarks that the project has in a harness of its own. */
  @Internal
  public Suite harness(FoundHarness found) {
    harnesses.add(found);
    return this;
  }

  /**
   * Takes one part of the suite. The parts cover it exactly once, provided that all are given the
   * same {@code earlier} durations; {@link dev.benchline.core.result.Shards} joins their runs.
   */
  public Suite shard(Shard part, Durations earlier) {
    shard = part;
    durations = earlier;
    return this;
  }

  /** The repository whose commits are the revisions; by default the one that holds the root. */
  public Suite repository(Repository tested) {
    repository = tested;
    return this;
  }

  /**
   * Makes a revision mean the compiler built from it. The suite is then always the working tree's.
   */
  public Suite compilerRecipe(CompilerRecipe howToBuild) {
    recipe = howToBuild;
    return this;
  }

  /** Takes the test block from this file, in place of each program's own. */
  public Suite specFile(Path file) {
    specFile = file;
    return this;
  }

  public Suite excludeTag(String tag) {
    excludedTags.add(tag);
    return this;
  }

  /** Leaves out the files in whose path the pattern is found. */
  public Suite ignoreFiles(Pattern pattern) {
    ignoredFiles.add(pattern);
    return this;
  }

  /** Adds a rule. The first that matches a dataset applies. */
  public Suite tolerance(Tolerance.Rule rule) {
    tolerances.add(rule);
    return this;
  }

  /** Adds a rule. The first that matches a benchmark applies. */
  public Suite reference(ReferenceRule rule) {
    references.add(new ReferenceChoice(rule.benchmark(), rule.entry(), rule.file()));
    return this;
  }

  /** Adds an existing executable to what the paths select. */
  public Suite command(ExternalCommand command) {
    commands.add(
        new CommandDefinition(command.name(), command.build(), command.run(), command.results()));
    return this;
  }

  /**
   * Gives the working tree's definitions, and the way to read those of another revision from its
   * file.
   */
  @Internal
  public Suite definitions(Definitions own, Function<Path, Definitions> reader) {
    configured = own;
    definitionsReader = reader;
    commands.addAll(own.commands());
    recipe = own.recipe();
    return this;
  }

  /**
   * Lets every side use this file or folder of the working tree as it is. The path starts from the
   * root.
   */
  public Suite share(String path) {
    shared.add(path);
    return this;
  }

  /**
   * Lets builds and benchmarks inherit this variable, although it is a token of GitHub or GitLab.
   */
  public Suite passVariable(String name) {
    passedVariables.add(name);
    return this;
  }

  /** The working tree's programs, and the files that their test blocks and the commands name. */
  @Internal
  public Stream<Path> files(Backends backends, Path start) {
    return NamedFiles.of(settings(), backends.withFirst(configured.backends()), start);
  }

  /**
   * Runs the working tree's benchmarks against the code of every revision, in place of that
   * revision's own.
   */
  public Suite sameSuite(boolean same) {
    sameSuite = same;
    return this;
  }

  /** The formats in which such executables may give their results; by default the built-in ones. */
  public Suite resultFiles(ResultFiles formats) {
    resultFiles = formats;
    return this;
  }

  /** Starts each server as an argument of this program. */
  public Suite runner(String program) {
    runner = program;
    return this;
  }

  /** Servers get {@code PROGRAM.EXTENSION} as their tuning file, if it exists; null for none. */
  public Suite tuningExtension(@Nullable String extension) {
    tuningExtension = extension;
    return this;
  }

  /** Gives servers a file in the store, with this extension, to cache their kernels in. */
  public Suite cacheExtension(String extension) {
    cacheExtension = extension;
    return this;
  }

  /** The compiler that makes {@code auto output}; by default the one under test. */
  public Suite referenceCompiler(String compiler) {
    referenceCompiler = compiler;
    return this;
  }

  /** Replaces the name that is made from the hardware. */
  public Suite machineName(String name) {
    machineName = name;
    return this;
  }

  /** Uses the executable beside each program. */
  public Suite skipCompilation(boolean skip) {
    skipCompilation = skip;
    return this;
  }

  /**
   * Gives each argument of a random input its own seed in {@code .fut} files too, whose data is
   * otherwise that of Futhark's tools.
   */
  public Suite distinctSeeds(boolean distinct) {
    distinctSeeds = distinct;
    return this;
  }

  /** How many programs are prepared at once. */
  public Suite concurrency(int programs) {
    checkArgument(programs > 0);
    concurrency = programs;
    return this;
  }

  /** The limit for all the calls of one dataset; zero or less for none. */
  public Suite timeout(Duration limit) {
    timeout = orForever(limit);
    return this;
  }

  /** The limit for one step of a build; zero or less for none. */
  public Suite compileTimeout(Duration limit) {
    compileTimeout = orForever(limit);
    return this;
  }

  @Internal
  public SuiteSettings settings() {
    Definitions definitions =
        new Definitions(
            configured.variants(),
            List.copyOf(commands),
            configured.backends(),
            configured.generate(),
            recipe);
    return new SuiteSettings(
        paths,
        root,
        entry,
        datasets,
        filter,
        List.copyOf(harnesses),
        repository,
        specFile,
        Set.copyOf(excludedTags),
        List.copyOf(ignoredFiles),
        List.copyOf(tolerances),
        List.copyOf(references),
        List.copyOf(shared),
        List.copyOf(passedVariables),
        definitions,
        definitionsReader,
        resultFiles,
        runner,
        tuningExtension,
        cacheExtension,
        referenceCompiler,
        machineName,
        shard,
        durations,
        skipCompilation,
        distinctSeeds,
        sameSuite,
        concurrency,
        timeout,
        compileTimeout);
  }

  private static Duration orForever(Duration limit) {
    return limit.isNegative() || limit.isZero() ? FOREVER : Comparators.min(limit, FOREVER);
  }
}
