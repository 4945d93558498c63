package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.core.stack.Allocations;
import dev.benchline.core.stack.Sampling;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.probe.Counting;
import dev.benchline.runner.probe.Sources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Benchmarks that are listed together, such as those of one executable. If listing fails, the set
 * is one failed benchmark under its name.
 */
public interface BenchmarkSet {
  /** The same on both sides. */
  String name();

  /** What it is built with, such as a module. If that fails, its benchmarks have failed too. */
  @Internal
  default String part() {
    return name();
  }

  /** Whether one of its benchmarks lies in a part that can fail by itself, such as a file. */
  @Internal
  default boolean isInPart(Series benchmark, String part) {
    return false;
  }

  /** The timing of each benchmark, named as in the harness's own results files. */
  List<Series> list(Round round) throws BenchmarkFailure;

  /**
   * True if starting a process costs so much that each should measure all the set's benchmarks,
   * once each.
   */
  default boolean sharesProcess() {
    return false;
  }

  /**
   * The most calls of {@link #sample} that each side's shared process gets in one pair. The sides
   * alternate.
   */
  default int turns() {
    return 1;
  }

  /** The Python server that it asks, if the two sides' may be forks of one parent. */
  @Internal
  default Optional<Command> server() {
    return Optional.empty();
  }

  /** Exactly how many turns a benchmark gets, up to {@link #turns}; empty to go by the time. */
  @Internal
  default OptionalInt turnsAt(Pace pace) {
    return OptionalInt.empty();
  }

  /** What a reader should know of the samples so far. */
  @Internal
  default List<String> notes() {
    return List.of();
  }

  /**
   * Starts the process that is shared, if it is slow to start. Both sides' start at once, and no
   * measuring begins before they have.
   */
  default void open(Round round) throws BenchmarkFailure {}

  /** Follows {@link #open} where the set has one benchmark, and its pace is known. */
  @Internal
  default void warmUp(Pace pace, Round round) throws BenchmarkFailure {}

  /**
   * How many iterations make one short sample. Both sides then get the larger of their numbers,
   * unless that would take the other side very long.
   */
  default long calibrate(Series benchmark, Round round) throws BenchmarkFailure {
    return 1;
  }

  /**
   * Measures a benchmark briefly, in a fresh process. Gives its time for one iteration, and any
   * other metrics. Several samples count as the best of them.
   */
  List<Measurement> sample(Series benchmark, long iterations, Round round) throws BenchmarkFailure;

  /** As {@link #calibrate}. */
  @Internal
  default Pace pace(Series benchmark, Round round) throws BenchmarkFailure {
    return Pace.of(calibrate(benchmark, round), 1);
  }

  @Internal
  default List<Measurement> sample(Series benchmark, Pace pace, Round round)
      throws BenchmarkFailure {
    return sample(benchmark, pace.iterations(), round);
  }

  /**
   * How the project runs it without Benchline, where {@link Harness#ownCommands} has no one command
   * for all. {@code results} is a path that nothing has yet.
   */
  @Internal
  default Optional<OwnCommand> ownCommand(Path results) throws BenchmarkFailure {
    return Optional.empty();
  }

  /**
   * Where the benchmark's loop lies in a profiled process, measured from the process's end.
   *
   * @param nanos how long it ran the benchmark's loop without a break
   * @param thenNanos how long it went on after that
   */
  record Loop(double nanos, double thenNanos) {}

  /**
   * Runs the benchmark in one loop of about this time, in one process, for {@code --explain}.
   * {@code iterationNanos} is roughly what an iteration takes.
   */
  default Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    throw new BenchmarkFailure(Outcome.Cause.TOOLCHAIN, "its harness cannot run it in a long loop");
  }

  /** Its sampled stacks, if its interpreter has a sampling profiler of its own. */
  @Internal
  default Optional<Sampling> ownSampling(
      Series benchmark, Duration time, Sources sources, Round round) throws BenchmarkFailure {
    return Optional.empty();
  }

  /** What one iteration allocates, if its interpreter can count that. */
  @Internal
  default Optional<Allocations> ownAllocations(Series benchmark, Sources sources, Round round)
      throws BenchmarkFailure {
    return Optional.empty();
  }

  /**
   * How to count the instructions and misses of one iteration. {@code rounds} gives a round whose
   * processes run under the counting tool.
   */
  @Internal
  default Optional<Counting> counting(
      Series benchmark, Function<UnaryOperator<Command>, Round> rounds) {
    return Optional.empty();
  }

  /** The series of a timing. It has no backend, so that it matches imported results. */
  static Series series(String benchmark, String dataset) {
    return new Series(benchmark, dataset, "", "", Series.TIME);
  }

  /** Where two sets have a benchmark of one name, the name of each set joins its dataset. */
  @Internal
  static Series apart(Series shared, String set) {
    return series(shared.benchmark(), (shared.dataset() + " " + set).strip());
  }

  /** For {@link #sample}. */
  static Measurement timing(Series benchmark, double... nanos) {
    return new Measurement(
        benchmark, "", Unit.NANOSECONDS, new Outcome.Measured(Samples.of(nanos)), Map.of());
  }
}
