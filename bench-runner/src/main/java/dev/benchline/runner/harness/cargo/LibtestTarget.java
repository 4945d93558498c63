package dev.benchline.runner.harness.cargo;

import dev.benchline.core.code.Loop;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.probe.Counting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An executable of Rust's own harness, which cannot be told how long to measure. {@code
 * withFastClock} runs it under a fast clock, which is not for the benchmarks in {@code
 * needingRealClock}.
 */
record LibtestTarget(
    String name, Command executable, Command withFastClock, Set<Series> needingRealClock)
    implements BenchmarkSet {
  private static final double CLOCK_SPEED = 32;

  /** How long it runs on the real clock, at least. */
  private static final double LEAST_NANOS = 200e6;

  private static final Pattern RESULT = Pattern.compile("bench: +([\\d,.]+) ns/iter");

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return CriterionTarget.listed(round.run(executable.then(List.of("--list"))));
  }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    if (!needingRealClock.contains(benchmark)) {
      try {
        return run(withFastClock, CLOCK_SPEED, benchmark, round);
      } catch (BenchmarkFailure e) {
        if (!e.outcome().message().contains("benchline: the benchmark reads the clock")) {
          throw e;
        }
        needingRealClock.add(benchmark);
      }
    }
    return run(executable, 1, benchmark, round);
  }

  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    round.run(executable.then(List.of("--exact", benchmark.benchmark())));
    return new Loop(LEAST_NANOS, 0);
  }

  /** As a test, a benchmark makes one iteration. */
  @Override
  public Optional<Counting> counting(
      Series benchmark, Function<UnaryOperator<Command>, Round> rounds) {
    Command asTest =
        new Command(
            executable.words().stream().filter(word -> !word.equals("--bench")).toList(),
            executable.folder(),
            executable.environment());
    return Optional.of(
        new Counting(
            Counting.Way.WITH_SET_UP,
            Optional.empty(),
            (tool, wanted) -> {
              rounds.apply(tool).run(asTest.then(List.of("--exact", benchmark.benchmark())));
              return 1;
            }));
  }

  private static List<Measurement> run(
      Command command, double clockSpeed, Series benchmark, Round round) throws BenchmarkFailure {
    String output =
        SourceText.read(round.run(command.then(List.of("--exact", benchmark.benchmark()))));
    if (!output.contains("test result: ")) {
      throw EarlyExit.before("libtest printed its summary");
    }
    Matcher result = RESULT.matcher(output);
    return List.of(
        result.find()
            ? BenchmarkSet.timing(
                benchmark, Double.parseDouble(result.group(1).replace(",", "")) / clockSpeed)
            : BenchmarkSet.timing(benchmark, 0).with(new Outcome.Skipped("it is ignored")));
  }
}
