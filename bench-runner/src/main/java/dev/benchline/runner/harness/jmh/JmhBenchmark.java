package dev.benchline.runner.harness.jmh;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.benchline.core.JsonFields;
import dev.benchline.core.Words;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.core.stack.Sampling;
import dev.benchline.core.tool.jmh.JmhResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.harness.Pace;
import dev.benchline.runner.harness.PacedSet;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.probe.Sources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One benchmark with one mode and one value for each parameter. A round is one fork, and a sample
 * is one of its iterations, so that two warm forks can take turns. In its {@link Pace}, the
 * iterations are the milliseconds of one of JMH's, and the loops are the turns that it is cut into.
 */
final class JmhBenchmark implements PacedSet {
  /** As JMH's own profiler names it. */
  private static final String ALLOCATED = "gc.alloc.rate.norm";

  private static final Unit BYTES_PER_OPERATION = Scale.of("B/op").unit();
  private static final int ITERATION_MILLIS = 100;
  private static final int LONGEST_ITERATION_MILLIS = 1000;
  private static final int MOST_TURNS = 40;

  /** Shorter turns meet the same noise, but most of them would miss the collector's pauses. */
  private static final int SLICES = 10;

  private static final double MOST_COLLECTING = 0.02;
  private static final double TURNS_NANOS = 0.4e9;

  record Case(String name, String mode, Map<String, String> parameters, int threads) {}

  /** What the user has told JMH, which wins over Benchline's own choice. */
  record Chosen(OptionalInt warmUps, OptionalInt iterationMillis) {}

  private final JmhProgram program;
  private final Case benchmark;
  private final Command command;
  private final Chosen chosen;
  private boolean isChecked;
  private int forks;
  private int unsteadyForks;
  private @Nullable Pace found;

  JmhBenchmark(JmhProgram program, Case benchmark, Command command, Chosen chosen) {
    this.program = program;
    this.benchmark = benchmark;
    this.command = command;
    this.chosen = chosen;
  }

  Series series() {
    return BenchmarkSet.series(
        benchmark.name,
        JmhResults.dataset(benchmark.mode, benchmark.parameters, benchmark.threads));
  }

  @Override
  public String name() {
    return series().label();
  }

  @Override
  public List<Series> list(Round round) {
    return List.of(series());
  }

  /** Its own samples share their fork. */
  @Override
  public boolean sharesProcess() {
    return true;
  }

  @Override
  public int turns() {
    return MOST_TURNS;
  }

  @Override
  public OptionalInt turnsAt(Pace pace) {
    double turnNanos = Math.max(pace.iterations() * 1e6 / pace.loops(), pace.iterationNanos());
    return OptionalInt.of(
        isSingleShot() ? 1 : Ints.constrainToRange((int) (TURNS_NANOS / turnNanos), 1, turns()));
  }

  /** Such a benchmark is meant to be cold, or counts its own warm-up. */
  private boolean isSingleShot() {
    return benchmark.mode.equals("ss");
  }

  @Override
  public void open(Round round) throws BenchmarkFailure {
    new Fork(command, round).start();
  }

  @Override
  public Pace pace(Series unused, Round round) throws BenchmarkFailure {
    found = Pace.of(chosen.iterationMillis.orElse(ITERATION_MILLIS), 1);
    if (isSingleShot() || chosen.warmUps.isPresent()) {
      return found;
    }
    Fork fork = new Fork(command, round);
    SteadyState rule = SteadyState.ofFirstFork();
    long millis = chosen.iterationMillis.isPresent() ? found.iterations() : hidingSetUp(fork, rule);
    List<Fork.Iteration> warmUp = fork.warmUp(rule, millis);
    count(rule);
    WarmFork warm = round.once(this, () -> new WarmFork(fork, millis));
    boolean isDivisible =
        chosen.iterationMillis.isEmpty()
            && millis == ITERATION_MILLIS
            && warm.shortest.wallNanos() < millis * 1e6 / SLICES
            && collectingShare(warmUp.subList(warmUp.size() / 2, warmUp.size())) < MOST_COLLECTING;
    found = Pace.of(millis, isDivisible ? SLICES : 1).withWarmUps(rule.iterationsNeeded());
    return found;
  }

  /** What is set up for each iteration should not take most of a fork's time. */
  private static long hidingSetUp(Fork fork, SteadyState rule) throws BenchmarkFailure {
    fork.iterate(ITERATION_MILLIS, rule);
    Fork.Iteration second = fork.iterate(ITERATION_MILLIS, rule);
    double setUpMillis = (second.wallNanos() - second.nanos()) / 1e6 - ITERATION_MILLIS;
    return setUpMillis < 2 * ITERATION_MILLIS
        ? ITERATION_MILLIS
        : Math.min((long) setUpMillis, LONGEST_ITERATION_MILLIS);
  }

  private static double collectingShare(List<Fork.Iteration> iterations) {
    return iterations.stream().mapToDouble(Fork.Iteration::collectingNanos).sum()
        / iterations.stream().mapToDouble(Fork.Iteration::wallNanos).sum();
  }

  private void warmUp(Fork fork, Pace pace) throws BenchmarkFailure {
    if (isSingleShot()) {
      return;
    } else if (chosen.warmUps.isPresent()) {
      for (int i = 0; i < chosen.warmUps.getAsInt(); i++) {
        fork.iterate(pace.iterations());
      }
    } else {
      SteadyState rule = SteadyState.after(pace.warmUps());
      fork.warmUp(rule, pace.iterations());
      count(rule);
    }
  }

  private synchronized void count(SteadyState fork) {
    forks++;
    unsteadyForks += fork.isSteady() ? 0 : 1;
  }

  /** A fork that has warmed up, and then had an iteration that is as short as can be. */
  private static final class WarmFork {
    private final Fork fork;
    private final long millis;
    private final Fork.Iteration shortest;
    private Fork.@Nullable Iteration whole;

    WarmFork(Fork fork, long millis) throws BenchmarkFailure {
      this.fork = fork;
      this.millis = millis;
      this.shortest = fork.iterate(0);
    }

    /** The first is a whole iteration, since a run takes no other. */
    Fork.Iteration next(int slices) throws BenchmarkFailure {
      if (whole != null) {
        return fork.iterate(millis / slices);
      }
      fork.pin();
      whole = fork.iterate(millis);
      return whole;
    }

    OptionalDouble bytesPerOperation() {
      return requireNonNull(whole).bytesPerOperation(shortest);
    }
  }

  @Override
  public void warmUp(Pace pace, Round round) throws BenchmarkFailure {
    // A single shot is its own measurement, and must not run beside the other side's.
    if (!isSingleShot()) {
      var unused = warmFork(pace, round);
    }
  }

  private WarmFork warmFork(Pace pace, Round round) throws BenchmarkFailure {
    Fork fork = new Fork(command, round);
    return round.once(
        this,
        () -> {
          warmUp(fork, pace);
          return new WarmFork(fork, pace.iterations());
        });
  }

  @Override
  public List<Measurement> sample(Series series, Pace pace, Round round) throws BenchmarkFailure {
    WarmFork warm = warmFork(pace, round);
    Fork.Iteration sample = warm.next(pace.loops());
    if (!isChecked) {
      isChecked = true;
      warm.fork.finish();
    }
    round.sawParallelWork(sample.isParallel() || isSingleShot());
    List<Measurement> figures = Lists.newArrayList(BenchmarkSet.timing(series, sample.nanos()));
    warm.bytesPerOperation().ifPresent(bytes -> figures.add(allocation(series, bytes)));
    return figures;
  }

  private static Measurement allocation(Series timing, double bytes) {
    return new Measurement(
        timing.withMetric(ALLOCATED),
        "",
        BYTES_PER_OPERATION,
        new Outcome.Measured(Samples.of(bytes)),
        Map.of());
  }

  @Override
  public synchronized List<String> notes() {
    return unsteadyForks == 0
        ? List.of()
        : List.of(
            "%d of %s never became steady in %s of warm-up"
                .formatted(
                    unsteadyForks,
                    Words.count(forks, "fork"),
                    Magnitudes.time(SteadyState.MOST_NANOS)));
  }

  @Override
  public Optional<Sampling> ownSampling(Series series, Duration time, Sources sources, Round round)
      throws BenchmarkFailure {
    round.run(program.compiling("JfrSampler"));
    List<String> words = new ArrayList<>(command.words());
    words.addAll(1, JfrStacks.JVM_OPTIONS);
    Fork fork = new Fork(new Command(words, command.folder(), command.environment()), round);
    Pace pace = requireNonNullElse(found, Pace.of(ITERATION_MILLIS, 1));
    warmUp(fork, pace);
    JsonFields profile = fork.profile(time);
    double nanos = (double) time.toNanos();
    return Optional.of(
        new Sampling(
            JfrStacks.of(profile.objects("stacks"), program.sources(), sources),
            nanos,
            nanos,
            Double.NaN));
  }

  @Override
  public Optional<OwnCommand> ownCommand(Path results) throws BenchmarkFailure {
    List<String> selection =
        new ArrayList<>(List.of(SourceSearch.exactly(benchmark.name), "-bm", benchmark.mode));
    // JMH would split a value at its commas, so it then runs them all.
    benchmark.parameters.forEach(
        (name, value) -> {
          if (!value.isEmpty() && !value.contains(",")) {
            selection.addAll(List.of("-p", name + "=" + value));
          }
        });
    return Optional.of(program.ownCommand(selection, results));
  }
}
