package dev.benchline.runner.benchmark.process;

import com.google.common.primitives.Doubles;
import dev.benchline.core.stack.Frame;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.benchmark.Launcher;
import dev.benchline.runner.probe.Counting;
import dev.benchline.runner.probe.MeasuredPeriod;
import dev.benchline.runner.probe.ProfilingTarget;
import dev.benchline.runner.probe.Sources;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A command whose whole process is the measured call, for a profiler. */
record ProcessTarget(ProcessBenchmark command) implements ProfilingTarget {
  private static final int MOST_RUNS = 1000;

  @Override
  public MeasuredPeriod loop(UnaryOperator<Command> tool, Duration time) throws BenchmarkFailure {
    int runs =
        command.runsBackToBack()
            ? (int)
                Doubles.constrainToRange(
                    time.toNanos() / Math.max(command.latestNanos, 1), 1, MOST_RUNS)
            : 1;
    DoubleSummaryStatistics calls =
        launch(runs, tool, UnaryOperator.identity()).stream()
            .mapToDouble(Launcher.Timing::nanos)
            .summaryStatistics();
    return MeasuredPeriod.whole(calls.getSum(), calls.getMin());
  }

  private List<Launcher.Timing> launch(
      int runs, UnaryOperator<Command> outside, UnaryOperator<Command> inside)
      throws BenchmarkFailure {
    return command.launch(runs, launcher -> launcher.under(outside, inside).withLimitTimes(SLOWER));
  }

  @Override
  public boolean isMeasured(List<Frame> stack) {
    return stack.stream().noneMatch(frame -> frame.symbol().equals(Launcher.OWN_SYMBOL));
  }

  @Override
  public Optional<Counting> counting() {
    return Optional.of(
        new Counting(
            Counting.Way.WHOLE_PROCESS,
            Optional.empty(),
            (tool, wanted) -> launch(1, UnaryOperator.identity(), tool).size()));
  }

  @Override
  public double callNanos() {
    return command.latestNanos;
  }

  @Override
  public Sources sources() {
    return command.sources();
  }
}
