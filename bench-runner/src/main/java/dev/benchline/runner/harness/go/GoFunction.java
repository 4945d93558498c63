package dev.benchline.runner.harness.go;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.code.Loop;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.SourceText;
import dev.benchline.core.tool.go.GoResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.probe.Counting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * One {@code Benchmark} function, with its sub-benchmarks. {@code roughNanos} has the rough time of
 * each that has been calibrated.
 */
record GoFunction(
    String inPackage,
    String function,
    Command executable,
    int processors,
    Map<String, Double> roughNanos)
    implements BenchmarkSet {

  /** A loop that allocates less never triggers garbage collection, which is part of its cost. */
  private static final double COLLECTED_BYTES = 16 << 20;

  private static final double LONGEST_FOR_COLLECTING = 50e6;

  /**
   * The largest share of a loop that timed set-up may take. {@code go test} keeps it small by
   * looping for a second.
   */
  private static final double SET_UP_SHARE = 0.02;

  private static final double LONGEST_LOOP_NANOS = 1e9;

  /** Go collects twice before each loop, which takes longer than a short loop does. */
  private static final int MOST_LOOPS = 5;

  private static final long MOST_ITERATIONS = 1_000_000_000;

  @Override
  public String name() {
    return function + " " + inPackage;
  }

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return run(function, 1, 1, round).stream()
        .map(Measurement::series)
        .filter(Series::isTime)
        .toList();
  }

  @Override
  public long calibrate(Series benchmark, Round round) throws BenchmarkFailure {
    double first = figure(run(benchmark.benchmark(), 1, 2, round), Series.TIME);
    long iterations = 1;
    double nanos = first;
    double wanted = ShortLoops.SHORT_NANOS;
    while (nanos > 0
        && iterations < MOST_ITERATIONS
        && (iterations * nanos < wanted || (iterations == 1 && nanos < LONGEST_LOOP_NANOS / 4))) {
      iterations =
          (long) Doubles.constrainToRange(1.2 * wanted / nanos, iterations + 1.0, MOST_ITERATIONS);
      List<Measurement> loop = run(benchmark.benchmark(), iterations, 1, round);
      nanos = figure(loop, Series.TIME);
      double bytes = figure(loop, "B/op");
      double collecting =
          bytes > 0 && COLLECTED_BYTES / bytes * nanos < LONGEST_FOR_COLLECTING
              ? COLLECTED_BYTES / bytes * nanos
              : 0;
      // A first iteration that is a little slower is only cold.
      double setUp = first > 1.5 * nanos ? first - nanos : 0;
      wanted =
          Math.min(
              LONGEST_LOOP_NANOS,
              Doubles.max(ShortLoops.SHORT_NANOS, collecting, setUp / SET_UP_SHARE));
    }
    long found = nanos >= wanted ? 1 : iterations;
    roughNanos.put(benchmark.benchmark(), nanos);
    return wanted > 4 * ShortLoops.SHORT_NANOS
        ? found
        : ShortLoops.lengthFor(found, length -> ShortLoops.best(sample(benchmark, length, round)));
  }

  private static double figure(List<Measurement> measured, String metric) {
    return measured.stream()
        .filter(one -> one.series().metric().equals(metric))
        .flatMapToDouble(one -> one.best().stream())
        .findAny()
        .orElse(0);
  }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    return run(
            benchmark.benchmark(),
            iterations,
            Math.min(
                MOST_LOOPS,
                ShortLoops.count(iterations * roughNanos.getOrDefault(benchmark.benchmark(), 0.0))),
            round)
        .stream()
        .filter(one -> one.series().benchmark().equals(benchmark.benchmark()))
        .toList();
  }

  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    long iterations =
        (long) Doubles.constrainToRange(time.toNanos() / iterationNanos, 1, MOST_ITERATIONS);
    return new Loop(
        iterations * figure(run(benchmark.benchmark(), iterations, 1, round), Series.TIME), 0);
  }

  @Override
  public Optional<Counting> counting(
      Series benchmark, Function<UnaryOperator<Command>, Round> rounds) {
    // A loop of one iteration would be Go's first trial, which it does not make again.
    // With more processors, the scheduler spins for a number of instructions that never repeats.
    GoFunction alone = new GoFunction(inPackage, function, executable, 1, roughNanos);
    return Optional.of(
        new Counting(
            Counting.Way.DIFFERENCE,
            Optional.empty(),
            (tool, wanted) ->
                alone.run(benchmark.benchmark(), wanted + 1, 1, rounds.apply(tool)).size()));
  }

  @CanIgnoreReturnValue
  private List<Measurement> run(String name, long iterations, int loops, Round round)
      throws BenchmarkFailure {
    String pattern =
        Splitter.on('/').splitToStream(name).map(SourceSearch::exactly).collect(joining("/"));
    Path output =
        round.run(
            executable
                .then(
                    List.of(
                        "-test.run=^$",
                        "-test.bench=" + pattern,
                        "-test.benchtime=" + iterations + "x",
                        "-test.count=" + loops,
                        "-test.benchmem",
                        "-test.cpu=" + processors))
                .with(Map.of("GOMAXPROCS", Integer.toString(processors))));
    if (SourceText.read(output).lines().noneMatch(line -> line.endsWith("PASS"))) {
      throw EarlyExit.before("Go printed PASS");
    }
    // Pinned to one processor, the runtime's spinning threads would delay each other.
    round.sawParallelWork(processors > 1);
    return GoResults.read(new InputFile(output), processors).measurements().stream()
        .map(
            one ->
                new Measurement(
                    BenchmarkSet.series(one.series().benchmark(), inPackage)
                        .withMetric(one.series().metric()),
                    "",
                    one.unit(),
                    one.outcome(),
                    Map.of()))
        .toList();
  }
}
