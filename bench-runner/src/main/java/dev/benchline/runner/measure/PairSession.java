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
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.process.CommandLines;
import dev.benchline.runner.benchmark.process.CommandSettings;
import dev.benchline.runner.benchmark.process.TypedCommand;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.layout.AlignedBuilds;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.proof.Experiments;
import dev.benchline.runner.sampling.Pairs;
import dev.benchline.runner.source.Checkouts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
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
  private final Map<AlignedBuilds.Both, Sides> alignedSessions = new HashMap<>();
  private Optional<Aligner> aligner = Optional.empty();
  private Predicate<Series> wanted = series -> true;

  /** {@code session} joins two suites of this job. */
  private record Aligner(AlignedBuilds builds, Function<AlignedBuilds.Both, Sides> session) {}

  private PairSession(
      JobContext job,
      Run base,
      Run head,
      Supplier<List<PairedBenchmark>> benchmarks,
      Function<Series, Optional<Experiment>> experiments) {

    this.job = job;
    this.base = base;
    this.head = head;
    this.benchmarks = Suppliers.memoize(benchmarks::get);
    this.experiments = experiments;
  }

  static PairSession of(
      Checkouts checkouts,
      PreparedSuite base,
      PreparedSuite head,
      boolean compileTime,
      Backends backends) {
    lockMachine(head.job(), Sets.union(base.deviceIds(), head.deviceIds()));
    PairSession session =
        joining(base, head, compileTime, new Experiments(checkouts, base, head, backends));
    session.aligner =
        Optional.of(
            new Aligner(
                new AlignedBuilds(base, head, backends),
                both ->
                    joining(
                        both.base(),
                        both.head(),
                        false,
                        new Experiments(checkouts, both.base(), both.head(), backends))));
    return session;
  }

  private static void lockMachine(JobContext job, Set<String> devices) {
    job.holdUntilClosed(job.machineLock().forMeasuring(devices));
  }

  private static PairSession joining(
      PreparedSuite base, PreparedSuite head, boolean compileTime, Experiments experiments) {
    return new PairSession(
        head.job(),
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
    lockMachine(job, Set.of());
    return new PairSession(job, side.get(), side.get(), () -> pairs, series -> Optional.empty());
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
  public boolean mayDifferByLayout(Series series) {
    return aligner.filter(one -> one.builds.mayDifferByLayout(series)).isPresent();
  }

  @Override
  public Optional<Sides> aligned(Series series) {
    return aligner.flatMap(
        one ->
            one.builds.of(series).map(both -> alignedSessions.computeIfAbsent(both, one.session)));
  }

  @Override
  public void close() {
    job.close();
  }
}
