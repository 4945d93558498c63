package dev.benchline.runner.plan;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Program;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Dataset;
import dev.benchline.core.suite.Programs;
import dev.benchline.core.suite.Spec;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.harness.FoundHarness;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.CommandDefinition;
import dev.benchline.runner.source.Setup;
import dev.benchline.runner.source.SideFiles;
import dev.benchline.runner.source.SuiteOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cases that a suite selects, in the order to measure them. */
public final class Plan {
  private final Set<String> programsWithStrayDatasets = new HashSet<>();
  private final List<Case> cases = new ArrayList<>();
  private final Map<Series, Outcome.Failed> unreadable = new LinkedHashMap<>();
  private final Map<String, String> typedNames = new LinkedHashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final SuiteOptions suite;
  private final Backends backends;
  private final List<CommandDefinition> commands;

  /** A path may exist at one revision and not at another, so its absence is not yet an error. */
  private final Map<String, Path> missing = new LinkedHashMap<>();

  public Plan(Checkout checkout, Backends known) {
    this.suite = checkout.suite();
    this.backends = known.withFirst(checkout.definitions().backends());
    this.commands = checkout.definitions().commands();
    Spec shared = suite.specFile == null ? null : Spec.readSpecFile(suite.specFile);
    Set<List<Object>> added = new HashSet<>();
    for (Setup setup :
        suite.paths.isEmpty()
            ? List.<Setup>of()
            : Lists.transform(checkout.variants(), checkout::setup)) {
      for (Program program : programs(setup.files())) {
        backends
            .resolve(setup.variant(), program)
            .filter(
                variant ->
                    added.add(
                        List.of(
                            program.name(),
                            variant.backend(),
                            variant.name(),
                            setup.given().withBackend(""))))
            .ifPresent(variant -> add(program, variant, setup, shared));
      }
    }
    cases.sort(comparing(Case::programName));
  }

  private List<Program> programs(SideFiles files) {
    missing.putAll(Maps.filterValues(Maps.toMap(suite.paths, files::locate), Files::notExists));
    List<String> present = suite.paths.stream().filter(path -> !missing.containsKey(path)).toList();
    return Programs.find(present, files::locate, files.root(), backends.extensions()).stream()
        .filter(
            program ->
                suite.ignoredFiles.stream()
                    .noneMatch(ignored -> ignored.matcher(program.typed()).find()))
        .toList();
  }

  public Backends backends() {
    return backends;
  }

  public Set<String> programsWithStrayDatasets() {
    return programsWithStrayDatasets;
  }

  public List<CommandDefinition> commands() {
    return commands;
  }

  /** The names of the commands and harnesses, which no shard splits. */
  Stream<String> indivisible() {
    return Stream.concat(
        commands.stream().map(CommandDefinition::name),
        suite.harnesses.stream().map(FoundHarness::name));
  }

  private void add(Program program, Variant variant, Setup setup, @Nullable Spec shared) {
    Spec own;
    try {
      own = Spec.read(program.file(), backends.named(variant.backend()).commentMarker());
    } catch (BenchlineException e) {
      Series series =
          new Series(program.name(), "", variant.backend(), variant.name(), Series.TIME);
      unreadable.put(
          series, new Outcome.Failed(Outcome.Cause.TEST_BLOCK, String.valueOf(e.getMessage())));
      typedNames.put(program.name(), program.typed());
      return;
    }
    Spec spec = shared == null ? own : shared;
    if (isExcluded(own.tags(), variant) || isExcluded(spec.tags(), variant)) {
      return;
    }
    warnings.addAll(spec.warnings());
    if (spec.hasStrayDataset()) {
      programsWithStrayDatasets.add(program.name());
    }
    for (Dataset dataset : spec.datasets()) {
      if (suite.entry == null || suite.entry.equals(dataset.entry())) {
        typedNames.put(program.benchmark(dataset.entry()), program.typedBenchmark(dataset.entry()));
        if (!dataset.expectsError()
            && suite.datasets.matches(dataset.name())
            && suite.picks(program.benchmark(dataset.entry()) + " " + dataset.name())
            && !isExcluded(dataset.tags(), variant)) {
          cases.add(new Case(program, dataset, variant, setup));
        }
      }
    }
  }

  private boolean isExcluded(Set<String> tags, Variant variant) {
    return tags.contains("no_" + variant.backend())
        || !Collections.disjoint(tags, suite.excludedTags);
  }

  /** Drops what is for other shards. */
  public void keepOnly(Share share) {
    cases.removeIf(one -> !share.has(one.series().label()));
    unreadable.keySet().removeIf(series -> !share.has(series.benchmark()));
  }

  public Set<String> warnings() {
    return warnings;
  }

  public List<Case> cases() {
    return cases;
  }

  /** The programs whose test blocks could not be read. */
  public Map<Series, Outcome.Failed> unreadable() {
    return unreadable;
  }

  /** Each benchmark's name with its path as typed, also where all its datasets are excluded. */
  public Map<String, String> typedNames() {
    return typedNames;
  }

  public boolean isEmpty() {
    return cases.isEmpty() && unreadable.isEmpty();
  }

  /** Fails if one of the paths is in none of the plans' checkouts. */
  public static void requireFound(List<Plan> plans) {
    plans
        .get(plans.size() - 1)
        .missing
        .forEach(
            (typed, path) -> {
              if (plans.stream().allMatch(plan -> plan.missing.containsKey(typed))) {
                throw new BenchlineException(path + ": no such file or folder");
              }
            });
  }

  public static BenchlineException nothingSelected(SuiteOptions suite) {
    if (!suite.harnesses.isEmpty()) {
      return new BenchlineException(
          "nothing to run: "
              + (suite.filter == null
                  ? "the project's harness lists no benchmark"
                  : "no benchmark matches --filter " + suite.filter));
    }
    return new BenchlineException(
        "nothing to run: no dataset in "
            + String.join(", ", suite.paths)
            + " is selected. A benchmark is a source file with a test block,"
            + " which starts with a comment line such as \"-- ==\"; also check its tags, --entry-point, --dataset, --filter, --ignore-files and --backend");
  }
}
