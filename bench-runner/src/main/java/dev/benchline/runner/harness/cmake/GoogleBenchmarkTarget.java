package dev.benchline.runner.harness.cmake;

import dev.benchline.core.code.Loop;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.SourceText;
import dev.benchline.core.tool.googlebenchmark.GoogleBenchmarkResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.probe.Counting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * An executable of Google Benchmark. It finds its own number of iterations, and the loops that it
 * tries on the way warm it up. {@code latestNanos} has the latest time of each benchmark.
 */
record GoogleBenchmarkTarget(String name, Command executable, Map<Series, Double> latestNanos)
    implements BenchmarkSet {
  /** Long enough that starting and stopping the timer is lost in the loop. */
  private static final long SIMULATED_MICROS = 500_000;

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    // The framework creates this file before it lists anything.
    Path reached = round.newPath("results.json");
    Path listing =
        round.run(
            executable.then(List.of("--benchmark_list_tests=true", "--benchmark_out=" + reached)));
    if (Files.notExists(reached)) {
      throw EarlyExit.before("Google Benchmark listed the benchmarks");
    }
    return SourceText.read(listing)
        .lines()
        .filter(line -> !line.isBlank())
        .distinct()
        .map(line -> BenchmarkSet.series(line, ""))
        .toList();
  }

  /** Gives the microseconds of a loop. */
  @Override
  public long calibrate(Series benchmark, Round round) throws BenchmarkFailure {
    return ShortLoops.lengthFor(
        (long) ShortLoops.SHORT_NANOS / 1000,
        micros -> ShortLoops.best(sample(benchmark, micros, round)));
  }

  @Override
  public List<Measurement> sample(Series benchmark, long micros, Round round)
      throws BenchmarkFailure {
    Path results =
        run(
            benchmark,
            micros,
            ShortLoops.count(
                Math.max(
                    micros * 1e3, latestNanos.getOrDefault(benchmark, ShortLoops.SHORT_NANOS * 4))),
            round);
    if (results.toFile().length() == 0) {
      return List.of(
          BenchmarkSet.timing(benchmark, 0)
              .with(new Outcome.Skipped("it was listed, and did not run")));
    }
    List<Measurement> read =
        new GoogleBenchmarkResults().read(new InputFile(results)).get(0).measurements();
    latestNanos.put(benchmark, ShortLoops.best(read));
    return read.stream()
        .filter(one -> one.series().benchmark().equals(read.get(0).series().benchmark()))
        .toList();
  }

  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    Path results = run(benchmark, time.toNanos() / 1000, 1, round);
    return new Loop(
        iterations(results)
            * ShortLoops.best(
                new GoogleBenchmarkResults().read(new InputFile(results)).get(0).measurements()),
        0);
  }

  @Override
  public Optional<Counting> counting(
      Series benchmark, Function<UnaryOperator<Command>, Round> rounds) {
    return Optional.of(
        new Counting(
            Counting.Way.WITH_SET_UP,
            Optional.of(
                new Counting.Marks(
                    "_ZN9benchmark5State16StartKeepRunningEv",
                    "_ZN9benchmark5State17FinishKeepRunningEv")),
            (tool, wanted) -> iterations(run(benchmark, SIMULATED_MICROS, 1, rounds.apply(tool)))));
  }

  private static long iterations(Path results) {
    return (long) new InputFile(results).json().objects("benchmarks").get(0).number("iterations");
  }

  private Path run(Series benchmark, long micros, int loops, Round round) throws BenchmarkFailure {
    Path results = round.newPath("results.json");
    // Versions before 1.8 refuse a unit after the time, and later ones only warn of its absence.
    round.run(
        executable.then(
            List.of(
                "--benchmark_filter=" + SourceSearch.exactly(benchmark.benchmark()),
                "--benchmark_min_time=" + micros / 1e6,
                "--benchmark_repetitions=" + loops,
                "--benchmark_out=" + results,
                "--benchmark_out_format=json")));
    if (Files.notExists(results) || isTruncated(results)) {
      throw EarlyExit.before("Google Benchmark finished its report");
    }
    return results;
  }

  /** The report is empty if no benchmark matched, and else begun before the first one runs. */
  private static boolean isTruncated(Path report) {
    String json = SourceText.read(report).stripTrailing();
    return !json.isEmpty() && !json.endsWith("]\n}");
  }
}
