package dev.benchline.runner.pair;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.pair.Experiment;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.command.Executable;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.prepare.PreparedSuite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Matches up the cases of two prepared suites. */
public final class PreparedSides implements Sides {
  private final Run base;
  private final Run head;
  private final JobContext job;
  private Function<Series, Optional<Experiment>> experiments = series -> Optional.empty();
  private final List<PairedBenchmark> benchmarks = new ArrayList<>();

  public PreparedSides(
      PreparedSuite baseSuite,
      PreparedSuite headSuite,
      boolean compileTime,
      JobContext job,
      Instant started,
      RandomGenerator random) {
    this.job = job;
    this.base = withBuildFigures(baseSuite, started);
    this.head = withBuildFigures(headSuite, started);
    Map<List<String>, DatasetSide> bases = sides(true, baseSuite);
    Map<List<String>, DatasetSide> heads = sides(false, headSuite);
    Set<String> unreadable = addUnreadable(baseSuite, headSuite);
    Set<String> compiled = new HashSet<>();
    Captures captures = new Captures(job);
    for (List<String> key : Sets.union(heads.keySet(), bases.keySet())) {
      DatasetSide before = bases.get(key);
      DatasetSide after = heads.get(key);
      String program = requireNonNull(after == null ? before : after).source().program().name();
      if (after != null || !unreadable.contains(program)) {
        benchmarks.add(new PairedDataset(before, after, job, captures, random));
      }
      if (compileTime
          && before != null
          && after != null
          && isBuilt(before)
          && isBuilt(after)
          && compiled.add(program)) {
        benchmarks.add(new PairedCompile(before, after, captures, random));
      }
    }
    Streams.forEachPair(
        baseSuite.harnesses().stream(),
        headSuite.harnesses().stream(),
        (before, after) -> benchmarks.addAll(new HarnessPairs(before, after, random).benchmarks()));
    Map<String, Executable> baseExecutables =
        Maps.uniqueIndex(baseSuite.executables(), Executable::name);
    for (Executable executable : headSuite.executables()) {
      Executable before = baseExecutables.get(executable.name());
      if (before != null) {
        benchmarks.addAll(new ProcessPairs(before, executable, random).benchmarks());
      } else {
        executable.sample().stream()
            .filter(one -> one.series().isMain())
            .forEach(added -> benchmarks.add(new Settled(null, added, executable.selection())));
      }
    }
    for (Executable removed :
        Maps.filterKeys(
                baseExecutables,
                name -> headSuite.executables().stream().noneMatch(one -> one.name().equals(name)))
            .values()) {
      removed.sample().stream()
          .filter(one -> one.series().isMain())
          .forEach(gone -> benchmarks.add(new Settled(gone, null, removed.selection())));
    }
  }

  /**
   * Returns the programs that the new side cannot read, whose datasets are not to be listed as
   * removed.
   */
  private Set<String> addUnreadable(PreparedSuite baseSuite, PreparedSuite headSuite) {
    Map<String, Measurement> before =
        Maps.uniqueIndex(baseSuite.unreadable(), failure -> failure.series().benchmark());
    for (Measurement failure : headSuite.unreadable()) {
      String program = failure.series().benchmark();
      benchmarks.add(
          new Settled(
              before.get(program),
              failure,
              List.of(requireNonNull(headSuite.plan().typedNames().get(program)))));
    }
    return headSuite.unreadable().stream()
        .map(failure -> failure.series().benchmark())
        .collect(toSet());
  }

  private static boolean isBuilt(DatasetSide side) {
    return side.prepared().buildFigures(side.source()).stream()
        .anyMatch(figure -> figure.series().metric().equals(Series.COMPILE_TIME));
  }

  private static Map<List<String>, DatasetSide> sides(boolean isBase, PreparedSuite prepared) {
    return Maps.uniqueIndex(
        prepared.plan().cases().stream()
            .map(one -> new DatasetSide(isBase, prepared, one))
            .toList(),
        side -> side.source().datasetKey());
  }

  /** One compile, beside others, says too little of compile time to be compared. */
  private static Run withBuildFigures(PreparedSuite prepared, Instant started) {
    return prepared.withUntrackedInputs(
        prepared
            .header(started)
            .measurements(
                Case.grouped(prepared.plan().cases(), Case::programName).stream()
                    .flatMap(cases -> prepared.buildFigures(cases.get(0)).stream())
                    .filter(figure -> figure.unit().isExact())
                    .toList())
            .build());
  }

  @Override
  public Run base() {
    return base;
  }

  @Override
  public Run head() {
    return head;
  }

  @Override
  public List<PairedBenchmark> benchmarks() {
    return benchmarks;
  }

  @Override
  public Redaction redaction() {
    return job.redaction();
  }

  @Override
  public void abort() {
    job.children().cancel();
  }

  @Override
  public boolean isAborted() {
    return job.children().isCancelled();
  }

  @CanIgnoreReturnValue
  public PreparedSides with(Function<Series, Optional<Experiment>> offered) {
    experiments = offered;
    return this;
  }

  @Override
  public Optional<Experiment> experiment(Series series) {
    return experiments.apply(series);
  }
}
