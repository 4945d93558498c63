package dev.benchline.runner.command;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Toolchain;
import dev.benchline.core.result.Unit;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.FoundHarness;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.plan.Checkout;
import dev.benchline.runner.plan.ProjectShell;
import dev.benchline.runner.plan.SideFiles;
import dev.benchline.runner.plan.SuiteSettings;
import dev.benchline.runner.probe.ProfilingProbe;
import dev.benchline.runner.probe.Sources;
import dev.benchline.runner.revision.FileKinds;
import dev.benchline.runner.revision.SideTree;
import dev.benchline.runner.server.CacheEvictor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The benchmarks of a harness on one side, under one variant: built from clean sources, and listed.
 */
public final class HarnessBuild {
  private final FoundHarness found;
  private final Variant variant;
  private final SuiteSettings suite;
  private final Checkout checkout;
  private final JobContext job;
  private final String machine;
  private final List<Listed> benchmarks = new ArrayList<>();
  private final Map<String, Outcome.Failed> failures = new LinkedHashMap<>();
  private @Nullable SideTree tree;
  private @Nullable HarnessTree side;
  private @Nullable Launcher launcher;

  /** One benchmark, and the set that runs it. */
  public record Listed(BenchmarkSet set, Series series) {}

  public HarnessBuild(
      FoundHarness found, Variant variant, SuiteSettings suite, Checkout checkout, JobContext job) {
    this.found = found;
    this.variant = variant;
    this.suite = suite;
    this.checkout = checkout;
    this.job = job;
    this.machine = suite.machine().name();
  }

  public String name() {
    return found.name();
  }

  /** Builds and lists. What fails is among the {@link #failures}. */
  @CanIgnoreReturnValue
  public HarnessBuild prepare() {
    for (BenchmarkSet set : Attempt.of(this::build).orElse(failure -> failed(name(), failure))) {
      try (HarnessRound round = round(Launcher.Placement.WATCHED)) {
        Attempt.of(() -> set.list(round)).orElse(failure -> failed(set.name(), failure)).stream()
            .filter(series -> suite.picks(series.benchmark()) || suite.picks(series.label()))
            .forEach(series -> benchmarks.add(new Listed(set, series)));
      }
    }
    keepEqualNamesApart();
    return this;
  }

  /**
   * Where two executables have a benchmark of one name, the name of each set becomes the dataset.
   */
  private void keepEqualNamesApart() {
    Multiset<Series> names = HashMultiset.create(Lists.transform(benchmarks, Listed::series));
    benchmarks.replaceAll(
        one ->
            names.count(one.series) == 1
                ? one
                : new Listed(one.set, BenchmarkSet.series(one.series.benchmark(), one.set.name())));
  }

  private <T> List<T> failed(String name, Outcome.Failed failure) {
    failures.put(name, job.attributable(failure));
    return List.of();
  }

  /**
   * A benchmark that is new in the working tree may need code that this side lacks, and is then
   * left out.
   */
  private List<BenchmarkSet> build() throws BenchmarkFailure {
    checkout.requireBuildable();
    if (variant.environment().containsKey(CacheEvictor.VARIABLE)) {
      throw new BenchlineException(
          "a harness runs its own loops, so no cache can be emptied between them; drop --cold-cache");
    }
    launcher = new Launcher(job);
    List<Path> lent = toLend();
    try {
      List<BenchmarkSet> sets = buildWith(lent);
      if (lent.isEmpty() || suite.sameSuite() || allList(sets)) {
        return sets;
      }
    } catch (BenchmarkFailure e) {
      if (lent.isEmpty() || suite.sameSuite()) {
        throw e;
      }
    }
    return buildWith(List.of());
  }

  private boolean allList(List<BenchmarkSet> sets) {
    try (HarnessRound round = round(Launcher.Placement.WATCHED)) {
      return sets.stream().allMatch(set -> Attempt.of(() -> set.list(round)).failure() == null);
    }
  }

  private List<Path> toLend() {
    SideFiles files = checkout.files();
    return files.isInPlace()
            || checkout.isVaried()
            || !(suite.sameSuite() || checkout.use() == Checkout.Use.COMPARED)
        ? List.of()
        : Stream.concat(files.origin().tracked().stream(), files.origin().untracked().stream())
            .filter(
                path ->
                    (suite.sameSuite() || Files.notExists(files.top().resolve(path)))
                        && found.harness().holdsBenchmarks(files.origin().top().resolve(path)))
            .toList();
  }

  private List<BenchmarkSet> buildWith(List<Path> lent) throws BenchmarkFailure {
    SideFiles files = checkout.filesToBuild(name(), () -> SideTree.outside(job));
    SideTree own = files.tree();
    tree = own;
    job.redaction().rename(own.buildFolder(), Path.of("build"));
    lent.forEach(path -> own.copy(files.origin().top(), path));
    ProjectShell shell = new ProjectShell(files, variant, own.buildFolder());
    checkout.generate(shell);
    side = new HarnessTree(found, shell, suite);
    List<BenchmarkSet> sets =
        Files.isDirectory(side.folder()) && found.harness().recognises(side.folder())
            ? found.harness().build(side)
            : List.of();
    own.copyData(files.origin(), false);
    files.requireNamedBy(variant);
    return sets;
  }

  public List<Listed> benchmarks() {
    return benchmarks;
  }

  public boolean has(Series timing) {
    return benchmarks.stream().anyMatch(one -> one.series.label().equals(timing.label()));
  }

  /** By the name of each set that cannot be listed. A build that failed has the harness's name. */
  public Map<String, Outcome.Failed> failures() {
    return failures;
  }

  /** Why this side has nothing of a set, if that is for a failure. */
  public Optional<Outcome.Failed> failureOf(String set) {
    return Optional.ofNullable(failures.getOrDefault(set, failures.get(name())));
  }

  public Set<String> warnings() {
    return side == null ? Set.of() : side.warnings();
  }

  public HarnessRound round(Launcher.Placement placement) {
    return new HarnessRound(requireNonNull(launcher), placement, suite.timeout(), job);
  }

  /** One sample, with its timing first and one figure for each metric; or the failure alone. */
  public List<Measurement> sample(Listed benchmark, long iterations, Round round) {
    return Attempt.of(
            () -> {
              List<Measurement> read =
                  benchmark.set.sample(benchmark.series, iterations, round).stream()
                      .sorted(comparing(one -> !one.series().isTime()))
                      .toList();
              if (read.isEmpty() || !read.get(0).series().isTime()) {
                throw new BenchmarkFailure(Outcome.Cause.ERROR, "it ran, and gave no time");
              }
              return read.stream()
                  .map(
                      one ->
                          new Measurement(
                              named(benchmark.series).withMetric(one.series().metric()),
                              machine,
                              one.unit(),
                              one.best().isPresent()
                                  ? new Outcome.Measured(Samples.of(one.best().getAsDouble()))
                                  : one.outcome(),
                              Map.of()))
                  .toList();
            })
        .orElse(failure -> List.of(failure(benchmark.series, failure)));
  }

  /** {@code iterationNanos} is roughly what an iteration takes. */
  public Probe probe(Listed benchmark, double iterationNanos) {
    SideFiles files = requireNonNull(side).files();
    return new ProfilingProbe(
        new HarnessSubject(this, benchmark, iterationNanos, new Sources(files.top(), files.root())),
        job);
  }

  public Measurement failure(Series series, Outcome.Failed failure) {
    return new Measurement(
        named(series), machine, Unit.NANOSECONDS, job.attributable(failure), Map.of());
  }

  /** As it is recorded. */
  public Series named(Series series) {
    return new Series(series.benchmark(), series.dataset(), "", variant.name(), Series.TIME);
  }

  /**
   * What may make this run otherwise than {@code base} does. Empty if they differ in more than
   * their files and their flags, which only builds read.
   */
  public Optional<TreeDifference> differenceFrom(HarnessBuild base) {
    return tree == null
            || base.tree == null
            || !variant
                .withFlags(List.of())
                .equals(base.variant.withFlags(List.of()).named(variant.name()))
        ? Optional.empty()
        : TreeDifference.of(base.tree, tree);
  }

  public Toolchain toolchain() {
    return Executable.toolchain("", side == null ? "" : side.version(), variant);
  }

  /** The files that git neither tracks nor ignores, and that the build may have used. */
  public Stream<Path> untrackedInputs() {
    return checkout.files().origin().untracked().stream()
        .filter(FileKinds::isCode)
        .filter(path -> tree == null || !tree.keepsAccessTimes() || tree.wasRead(path));
  }
}
