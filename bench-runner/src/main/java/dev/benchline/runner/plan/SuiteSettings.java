package dev.benchline.runner.plan;

import dev.benchline.core.Glob;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.harness.FoundHarness;
import dev.benchline.runner.revision.CompilerRecipe;
import dev.benchline.runner.shard.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A suite as it is run. {@code Suite}, which builds it, says what each part means. */
public record SuiteSettings(
    List<String> paths,
    Path root,
    @Nullable String entry,
    Glob datasets,
    @Nullable Pattern filter,
    List<FoundHarness> harnesses,
    @Nullable Repository repository,
    @Nullable Path specFile,
    Set<String> excludedTags,
    List<Pattern> ignoredFiles,
    List<Tolerance.Rule> tolerances,
    List<ReferenceChoice> references,
    List<String> shared,
    List<String> passedVariables,
    Definitions definitions,
    Function<Path, Definitions> definitionsReader,
    ResultFiles resultFiles,
    @Nullable String runner,
    @Nullable String tuningExtension,
    @Nullable String cacheExtension,
    @Nullable String referenceCompiler,
    @Nullable String machineName,
    @Nullable Shard shard,
    Durations durations,
    boolean skipCompilation,
    boolean distinctSeeds,
    boolean sameSuite,
    int concurrency,
    Duration timeout,
    Duration compileTimeout) {
  public List<CommandDefinition> commands() {
    return definitions.commands();
  }

  public @Nullable CompilerRecipe recipe() {
    return definitions.recipe();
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
