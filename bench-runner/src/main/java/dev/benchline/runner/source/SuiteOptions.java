package dev.benchline.runner.source;

import dev.benchline.core.Glob;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.exec.Refusal;
import dev.benchline.runner.harness.FoundHarness;
import dev.benchline.runner.revision.CompilerRecipe;
import dev.benchline.runner.shard.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which benchmarks a job takes, and how it starts and checks them. {@code Suite} fills it in and
 * says what each field means; the engine only reads it.
 */
public final class SuiteOptions {
  public final List<String> paths;
  public Path root = Path.of("").toAbsolutePath();
  public final List<FoundHarness> harnesses = new ArrayList<>();
  public @Nullable Path specFile;

  // What is selected.
  public @Nullable String entry;
  public Glob datasets = Glob.ANY;
  public @Nullable Pattern filter;
  public final Set<String> excludedTags = new HashSet<>(Set.of("nobench", "disable"));
  public final List<Pattern> ignoredFiles = new ArrayList<>();
  public @Nullable Shard shard;
  public Durations durations = Durations.NONE;

  // What a side is made of.
  public @Nullable Repository repository;
  public Definitions definitions = Definitions.NONE;
  public Function<Path, Definitions> definitionsReader = file -> Definitions.NONE;
  public final List<String> shared = new ArrayList<>();
  public final List<String> writable = new ArrayList<>();
  public boolean sameSuite;

  /** True if the command came from the command line, and so holds for every side. */
  public boolean isCommandTyped;

  // How it is built and started.
  public boolean skipCompilation;
  public int concurrency = Runtime.getRuntime().availableProcessors();
  public Duration compileTimeout = Duration.ofHours(1);
  public Duration timeout = Duration.ofHours(1);
  public final List<String> passedVariables = new ArrayList<>();
  public @Nullable String runner;
  public @Nullable String tuningExtension = "tuning";
  public @Nullable String cacheExtension;
  public boolean distinctSeeds;
  public @Nullable String machineName;

  // How its results are read and checked.
  public ResultFiles resultFiles = new ResultFiles();
  public final List<Tolerance.Rule> tolerances = new ArrayList<>();
  public final Map<Glob, String> referenceEntries = new LinkedHashMap<>();
  public final Map<Glob, String> referenceFiles = new LinkedHashMap<>();
  public @Nullable String referenceCompiler;

  public SuiteOptions(List<String> paths) {
    this.paths = List.copyOf(paths);
  }

  public List<CommandDefinition> commands() {
    return definitions.commands();
  }

  public @Nullable CompilerRecipe recipe() {
    return definitions.recipe();
  }

  /** From the side's top. */
  public List<Path> sharedPaths(SideFiles side) {
    return shared.stream()
        .map(path -> side.top().relativize(side.root().resolve(path).normalize()))
        .toList();
  }

  /** Makes those that are missing. */
  List<Path> writableFolders(SideFiles side) {
    return writable.stream().map(path -> writableFolder(path, side)).toList();
  }

  private Path writableFolder(String typed, SideFiles side) {
    String home = side.job().environment().variable("HOME").orElse("~");
    try {
      Path folder =
          Files.createDirectories(
                  root.resolve(typed.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(home))))
              .toRealPath();
      if (side.userRoot().startsWith(folder)) {
        throw new Refusal(
            "the writable folder \""
                + typed
                + "\" holds the whole project, so the sides would not be apart; name a folder beside it or inside it");
      }
      return folder;
    } catch (IOException | InvalidPathException e) {
      throw new Refusal(
          "\""
              + typed
              + "\" is listed under \"writable\", but no such folder can be made: "
              + e.getMessage());
    }
  }

  /** Whether the filter lets a benchmark through. */
  public boolean picks(String label) {
    return filter == null || filter.matcher(label).find();
  }

  public Machine machine() {
    return machineName == null ? Machine.current() : Machine.current().named(machineName);
  }

  /** What a run records of it. */
  public Map<String, String> described() {
    Map<String, String> settings = new HashMap<>();
    settings.put("seeds", distinctSeeds ? "distinct" : "equal in Futhark");
    Optional.ofNullable(runner).ifPresent(program -> settings.put("runner", program));
    Optional.ofNullable(tuningExtension).ifPresent(extension -> settings.put("tuning", extension));
    return settings;
  }
}
