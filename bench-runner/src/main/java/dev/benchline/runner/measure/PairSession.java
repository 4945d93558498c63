package dev.benchline.runner.measure;

import com.google.common.base.Suppliers;
import com.google.common.base.Ticker;
import com.google.common.collect.Sets;
import dev.benchline.core.Executor;
import dev.benchline.core.Internal;
import dev.benchline.core.pair.Experiment;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.process.CommandLines;
import dev.benchline.runner.benchmark.process.CommandSettings;
import dev.benchline.runner.benchmark.process.TypedCommand;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.proof.Experiments;
import dev.benchline.runner.sampling.Pairs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Two sides, built, with the machine locked for them until this is closed. Verdicts, explanations
 * and proofs all use these same builds.
 */
@Internal
public final class PairSession implements Sides, AutoCloseable {
  private final JobContext job;
  private final Run base;
  private final Run head;
  private final Supplier<List<PairedBenchmark>> benchmarks;
  private final Function<Series, Optional<Experiment>> experiments;
  private Predicate<Series> wanted = series -> true;

  private PairSession(
      JobContext job,
      Set<String> devices,
      Run base,
      Run head,
      Supplier<List<PairedBenchmark>> benchmarks,
      Function<Series, Optional<Experiment>> experiments) {
    job.holdUntilClosed(job.machineLock().forMeasuring(devices));
    this.job = job;
    this.base = base;
    this.head = head;
    this.benchmarks = Suppliers.memoize(benchmarks::get);
    this.experiments = experiments;
  }

  static PairSession of(
      PreparedSuite base, PreparedSuite head, boolean compileTime, Experiments experiments) {
    return new PairSession(
        head.job(),
        Sets.union(base.deviceIds(), head.deviceIds()),
        header(base),
        header(head),
        () -> {
          List<PairedBenchmark> all =
              new ArrayList<>(Pairs.ofAll(base.benchmarks(), head.benchmarks(), head.job()));
          if (compileTime) {
            all.addAll(
                Pairs.ofCommon(
                    base.kernels().compilations(), head.kernels().compilations(), head.job()));
          }
          head.benchmarks().stream()
              .flatMap(one -> one.timings().stream())
              .filter(timing -> !Pairs.isPairable(timing))
              .forEach(
                  figure ->
                      head.job()
                          .progress()
                          .note(
                              "warning: "
                                  + figure.label()
                                  + " gives no time, so it is not compared"));
          return all;
        },
        experiments::on);
  }

  /** In each of {@code groups}, the first command is the base of the others. */
  static PairSession ofCommands(
      List<List<CommandLines>> groups, CommandSettings settings, Machine machine, JobContext job) {
    job.processes().passOn(job.environment().variables().keySet());
    List<PairedBenchmark> pairs = new ArrayList<>();
    for (List<CommandLines> group : groups) {
      List<Benchmark> commands = TypedCommand.group(group, settings, machine.name(), job);
      Benchmark first = commands.get(0);
      commands.stream()
          .skip(1)
          .forEach(
              other ->
                  pairs.add(
                      Pairs.ofOne(
                          first, first.timings().get(0), other, other.timings().get(0), job)));
    }
    Supplier<Run> side =
        () ->
            Run.startedAt(job.environment().clock().instant())
                .machine(machine)
                .settings(Map.of(Run.OF_TYPED_COMMANDS, "true"))
                .build();
    return new PairSession(
        job, Set.of(), side.get(), side.get(), () -> pairs, series -> Optional.empty());
  }

  /** One compile, beside others, says too little of compile time to be compared. */
  private static Run header(PreparedSuite side) {
    return side.withUntrackedInputs(
        side.header(side.job().environment().clock().instant())
            .measurements(
                side.buildFigures().stream().filter(figure -> figure.unit().isExact()).toList())
            .build());
  }

  /** Leaves out every benchmark and dataset but that of this series, as a result names it. */
  public void keepOnly(Series recorded) {
    wanted = series -> redaction().of(series).label().equals(recorded.label());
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
    return benchmarks.get().stream().filter(benchmark -> wanted.test(benchmark.series())).toList();
  }

  @Override
  public Redaction redaction() {
    return job.redaction();
  }

  @Override
  public void abort() {
    job.processes().cancel();
  }

  @Override
  public Ticker ticker() {
    return job.machineLock().ticker();
  }

  @Override
  public Executor.Alarm stopAfter(Duration budget) {
    return job.processes().stopAfter(budget);
  }

  @Override
  public Optional<Experiment> experiment(Series series) {
    return experiments.apply(series);
  }

  @Override
  public void close() {
    job.close();
  }
}
