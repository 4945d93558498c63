package dev.benchline.runner.benchmark.process;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Instance;
import dev.benchline.runner.benchmark.Launcher;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.source.ProjectShell;
import dev.benchline.runner.source.SuiteOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A command that times itself. One process gives one sample of each of its timings. */
final class SelfTimedCommand extends BuiltCommand {
  private final String format;

  /** Its first process, which tells what it measures. */
  private @Nullable Reading first;

  /** What one process gave, by dataset. One that failed whole has one result, with no dataset. */
  private record Reading(ListMultimap<String, Measurement> datasets, boolean singleThreaded) {
    boolean hasFailed() {
      return datasets.containsKey("");
    }
  }

  SelfTimedCommand(CommandBuild build, ProjectShell shell, SuiteOptions suite, String format) {
    super(build, shell, suite);
    this.format = format;
  }

  private Optional<Reading> first() {
    try {
      first = first == null ? run(Placement.WATCHED, this) : first;
    } catch (Cancelled stopped) {
      // It is then listed whole, as not run.
    }
    return Optional.ofNullable(first);
  }

  @Override
  public List<Series> timings() {
    return first()
        .map(
            reading ->
                Multimaps.asMap(reading.datasets).values().stream()
                    .map(metrics -> metrics.get(0).series())
                    .toList())
        .orElse(super.timings());
  }

  @Override
  public Optional<String> brokenPart() {
    return first().filter(Reading::hasFailed).map(unused -> selector());
  }

  @Override
  public Instance open(Placement placement, Benchmark partner) {
    return new Instance() {
      private final Set<String> taken = new HashSet<>();
      private @Nullable Reading reading =
          placement.watched() || brokenPart().isPresent() ? first : null;

      @Override
      public List<Measurement> sample(Series timing) {
        if (reading == null || !taken.add(timing.dataset())) {
          reading =
              run(
                  placement,
                  partner instanceof ProcessBenchmark other ? other : SelfTimedCommand.this);
          taken.clear();
          taken.add(timing.dataset());
        }
        List<Measurement> own = reading.datasets.get(reading.hasFailed() ? "" : timing.dataset());
        return !own.isEmpty() && !reading.hasFailed()
            ? own
            : List.of(
                renamed(
                    own.isEmpty()
                        ? whole(
                            new Outcome.Failed(
                                Outcome.Cause.ERROR, "a later process gave no such timing"))
                        : own.get(0),
                    timing.dataset()));
      }

      @Override
      public Result result(List<Measurement> sampled) {
        return new Result(sampled, requireNonNull(reading).singleThreaded, List.of());
      }

      @Override
      public void close() {}
    };
  }

  private Reading run(Placement placement, ProcessBenchmark partner) {
    return Attempt.of(() -> read(placement, partner))
        .orElse(failure -> new Reading(ImmutableListMultimap.of("", whole(failure)), false));
  }

  private Reading read(Placement placement, ProcessBenchmark partner) throws BenchmarkFailure {
    Path printed = job.workspace().newPath("output");
    Path written = job.workspace().newPath("results.json");
    try {
      Launcher.Timing run =
          launch(
                  1,
                  written,
                  launcher -> place(launcher.copyingOutputTo(printed), placement, partner))
              .get(0);
      ListMultimap<String, Measurement> datasets = LinkedListMultimap.create();
      (Files.exists(written) ? read(written) : readPrinted(printed))
          .stream()
              .sorted(
                  comparing((Measurement one) -> !one.series().isTime())
                      .thenComparing(one -> !one.series().isMain()))
              .forEach(one -> datasets.put(one.series().dataset(), one));
      return new Reading(
          ImmutableListMultimap.copyOf(datasets),
          run.parallelism() == Launcher.Parallelism.SINGLE_THREAD);
    } finally {
      Workspace.delete(printed);
      Workspace.delete(written);
    }
  }

  private List<Measurement> readPrinted(Path file) throws BenchmarkFailure {
    if (file.toFile().length() < Launcher.KEPT_BYTES) {
      return read(file);
    }
    String cut =
        "only the first " + (Launcher.KEPT_BYTES >> 20) + " MiB of the command's output are read";
    try {
      return read(file).stream().map(one -> one.withNotes(List.of(cut))).toList();
    } catch (BenchmarkFailure e) {
      throw new BenchmarkFailure(
          Outcome.Cause.FLOOD,
          cut
              + ", and they hold no whole results; print less, or write the results to $BENCHLINE_RESULTS");
    }
  }

  private List<Measurement> read(Path file) throws BenchmarkFailure {
    List<Run> runs;
    try {
      runs =
          format.equals("auto")
              ? suite.resultFiles.read(file)
              : suite.resultFiles.read(file, format);
    } catch (BenchlineException e) {
      throw new BenchmarkFailure(
          Outcome.Cause.ERROR,
          String.valueOf(e.getMessage()).replace(file.toString(), "the command's output"));
    }
    List<Measurement> measurements =
        Run.merge(runs).measurements().stream()
            .filter(
                one ->
                    suite.datasets.matches(one.series().label())
                        && suite.picks(one.series().label()))
            .map(this::asOneSample)
            .toList();
    if (measurements.isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.DATA,
          "none of the command's results is named "
              + suite.datasets
              + (suite.filter == null ? "" : " and matches " + suite.filter));
    }
    return measurements;
  }

  /** Repetitions inside one process share its luck, so their median is a single sample. */
  private Measurement asOneSample(Measurement read) {
    Outcome outcome =
        read.median().isPresent()
            ? new Outcome.Measured(Samples.of(read.median().getAsDouble()))
            : read.outcome();
    Measurement own = whole(outcome);
    return renamed(
        new Measurement(
            own.series().withMetric(read.series().metric()),
            own.machine(),
            read.unit(),
            outcome,
            own.details()),
        read.series().label());
  }

  private static Measurement renamed(Measurement one, String dataset) {
    Series series = one.series();
    return one.in(
        new Series(
            series.benchmark(), dataset, series.backend(), series.variant(), series.metric()));
  }

  @Override
  public boolean averagesLoop() {
    return true;
  }

  @Override
  public double timedOutNanos() {
    return Double.NaN;
  }

  /** Only a part of its process is measured, which a profiler cannot tell from the rest. */
  @Override
  public Optional<SideInspector> inspector(Series timing, String side) {
    return Optional.empty();
  }
}
