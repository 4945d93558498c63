package dev.benchline.runner.command;

import com.google.common.primitives.Doubles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.stack.Frame;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.probe.Counting;
import dev.benchline.runner.probe.MeasuredPeriod;
import dev.benchline.runner.probe.ProfilingTarget;
import dev.benchline.runner.probe.Sources;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A command whose whole process is the measured call, for a probe. */
public record ProcessSubject(Runs runs, Sources sources) implements ProfilingTarget {
  /** Runs the command. */
  public interface Runs {
    /**
     * {@code outside} goes around all the runs, and {@code inside} around each. There is at least
     * one, and they take about {@code time}.
     */
    @CanIgnoreReturnValue
    List<Launcher.Timing> make(
        UnaryOperator<Command> outside, UnaryOperator<Command> inside, Duration time)
        throws BenchmarkFailure;
  }

  @Override
  public MeasuredPeriod loop(UnaryOperator<Command> tool, Duration time) throws BenchmarkFailure {
    DoubleSummaryStatistics calls =
        runs.make(tool, UnaryOperator.identity(), time).stream()
            .mapToDouble(Launcher.Timing::nanos)
            .summaryStatistics();
    return MeasuredPeriod.whole(calls.getSum(), calls.getMin());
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
            (tool, wanted) -> runs.make(UnaryOperator.identity(), tool, Duration.ZERO).size()));
  }

  /** How many runs fill a time. */
  public static int runsIn(Duration time, double nanos) {
    return (int) Doubles.constrainToRange(time.toNanos() / Math.max(nanos, 1), 1, 1000);
  }
}
