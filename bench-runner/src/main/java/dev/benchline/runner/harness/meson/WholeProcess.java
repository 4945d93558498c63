package dev.benchline.runner.harness.meson;

import dev.benchline.core.code.Loop;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.tool.meson.MesonResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.probe.Counting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * An entry with no framework, which is timed from its start to its end, as by Meson.
 *
 * @param mesonTest has Meson itself run it
 */
record WholeProcess(String name, Command command, Command mesonTest) implements BenchmarkSet {
  /** Meson takes the exit status 77 to mean that a benchmark was skipped. */
  private static final String MARKING_A_SKIP =
      "mark=$1; shift; \"$@\"; status=$?; [ $status = 77 ] && : >\"$mark\"; exit $status";

  @Override
  public List<Series> list(Round round) {
    return List.of(BenchmarkSet.series(name, ""));
  }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    Round.Ended process = round.attempt(command);
    if (process.failure().filter(one -> one.outcome().cause() == Outcome.Cause.CRASH).isPresent()
        && skipsItself(round)) {
      return List.of(
          BenchmarkSet.timing(benchmark, 0).with(new Outcome.Skipped("it skipped itself")));
    }
    return List.of(BenchmarkSet.timing(benchmark, process.succeeded().nanos()));
  }

  private boolean skipsItself(Round round) {
    Path mark = round.newPath("skipped");
    var unused =
        round.attempt(command.under(List.of("sh", "-c", MARKING_A_SKIP, "sh", mark.toString())));
    return Files.exists(mark);
  }

  @Override
  public int turns() {
    return 5;
  }

  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    return new Loop(round.attempt(command).succeeded().nanos(), 0);
  }

  @Override
  public Optional<Counting> counting(
      Series benchmark, Function<UnaryOperator<Command>, Round> rounds) {
    return Optional.of(
        new Counting(
            Counting.Way.WITH_SET_UP,
            Optional.empty(),
            (tool, wanted) -> {
              rounds.apply(tool).run(command);
              return 1;
            }));
  }

  @Override
  public Optional<OwnCommand> ownCommand(Path results) {
    return Optional.of(
        new OwnCommand(
            name,
            mesonTest.then(List.of("--logbase", results.toString())),
            List.of(OwnCommand.Output.written(MesonResults.NAME, Path.of(results + ".json")))));
  }
}
