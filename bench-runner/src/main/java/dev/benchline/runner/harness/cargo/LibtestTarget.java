package dev.benchline.runner.harness.cargo;

import dev.benchline.core.code.Loop;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.tool.rust.CargoBenchText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.harness.Pace;
import dev.benchline.runner.harness.PacedSet;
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
import java.util.regex.Pattern;

/**
 * An executable of Rust's own harness, which cannot be told how long to measure. {@code shortened}
 * runs it under {@code libtest_clock.c}, and {@code own} through Cargo. A pace of one loop stands
 * for libtest's own time.
 */
record LibtestTarget(String name, String part, Command executable, Command shortened, Command own)
    implements PacedSet {
  /** libtest makes 50 loops of the length that it chose, and then 50 of five times that. */
  private static final int LOOPS = 100;

  private static final int ITERATIONS_FOR_EACH = 50 + 50 * 5;

  /** Five of these make a timed loop, of which reading the clock is about a thousandth. */
  private static final double SHORTEST_NANOS = 5e3;

  private static final int LONGER = 10;

  private static final double OWN_NANOS = 1e6;

  /** How long it runs by itself, at least. */
  private static final double LEAST_NANOS = 200e6;

  /** A mean that is this many times the median shows work that most loops escape. */
  private static final double UNEVEN = 1.15;

  private static final Pattern LISTED = Pattern.compile("(?m)^(.*): benchmark$");

  private record Sample(List<Measurement> measured, double cpuNanos) {
    double nanos() {
      return ShortLoops.best(measured);
    }
  }

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return LISTED
        .matcher(SourceSearch.printed(round.run(executable.then(List.of("--list")))))
        .results()
        .map(line -> BenchmarkSet.series(line.group(1), ""))
        .toList();
  }

  @Override
  public Pace pace(Series benchmark, Round round) {
    try {
      return shortPace(benchmark, round);
    } catch (BenchmarkFailure readsTheClock) {
      // If it failed for another reason, so will its sample.
      return Pace.of(1, 1);
    }
  }

  private Pace shortPace(Series benchmark, Round round) throws BenchmarkFailure {
    Sample single = runShortened(benchmark, 1, round);
    double nanos = Math.max(single.nanos(), 1);
    long usual = Math.max(1, (long) (OWN_NANOS / nanos));
    long brief = (long) Math.ceil(SHORTEST_NANOS / nanos);
    long longer = Math.min(usual, LONGER * brief);
    if (single.nanos() == 0 || longer == 1) {
      return Pace.of(1, LOOPS);
    }
    Sample inBrief = brief == 1 ? single : runShortened(benchmark, brief, round);
    for (int attempt = 0; attempt < 2; attempt++) {
      Sample inLonger = runShortened(benchmark, longer, round);
      double mean =
          (inLonger.cpuNanos - single.cpuNanos) / (double) (ITERATIONS_FOR_EACH * (longer - 1));
      if (mean < UNEVEN * inLonger.nanos()) {
        return Pace.of(ShortLoops.agree(inBrief.nanos(), inLonger.nanos()) ? brief : longer, LOOPS);
      }
    }
    return Pace.of(usual, LOOPS);
  }

  @Override
  public List<Measurement> sample(Series benchmark, Pace pace, Round round)
      throws BenchmarkFailure {
    try {
      if (pace.loops() == LOOPS) {
        return runShortened(benchmark, pace.iterations(), round).measured;
      }
    } catch (BenchmarkFailure readsTheClock) {
      // It may do that only now and then.
    }
    return run(executable, benchmark, round).measured;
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

  @Override
  public Optional<OwnCommand> ownCommand(Path results) {
    return Optional.of(
        new OwnCommand(name, own, List.of(OwnCommand.Output.printed(CargoBenchText.NAME))));
  }

  private Sample runShortened(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    return run(
        shortened.with(Map.of("BENCHLINE_ITERATIONS", Long.toString(iterations))),
        benchmark,
        round);
  }

  private static Sample run(Command command, Series benchmark, Round round)
      throws BenchmarkFailure {
    Round.Ended process =
        round.attempt(command.then(List.of("--exact", benchmark.benchmark()))).succeeded();
    if (!SourceSearch.printed(process.output()).contains("test result: ")) {
      throw EarlyExit.before("libtest printed its summary");
    }
    return new Sample(
        List.of(
            new CargoBenchText()
                .read(new InputFile(process.output())).get(0).measurements().stream()
                    .filter(one -> one.series().isTime())
                    .reduce((earlier, last) -> last)
                    .orElse(
                        BenchmarkSet.timing(benchmark, 0)
                            .with(new Outcome.Skipped("it is ignored")))),
        process.cpuNanos());
  }
}
