package dev.benchline.runner.command;

import dev.benchline.core.stack.Sampling;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.probe.Counting;
import dev.benchline.runner.probe.MeasuredPeriod;
import dev.benchline.runner.probe.ProfilingTarget;
import dev.benchline.runner.probe.Sources;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One benchmark of a harness, for a probe. {@code iterationNanos} is roughly what an iteration
 * takes.
 */
record HarnessSubject(
    HarnessBuild side, HarnessBuild.Listed listed, double iterationNanos, Sources sources)
    implements ProfilingTarget {
  @Override
  public MeasuredPeriod loop(UnaryOperator<Command> tool, Duration time) throws BenchmarkFailure {
    try (HarnessRound round = side.round(Launcher.Placement.ANYWHERE)) {
      BenchmarkSet.Loop loop =
          listed.set().loop(listed.series(), time, iterationNanos, round.under(tool));
      return MeasuredPeriod.beforeEnd(loop.nanos(), loop.thenNanos(), Double.NaN);
    }
  }

  @Override
  public Optional<Sampling> ownSampling(Duration time) throws BenchmarkFailure {
    try (HarnessRound round = side.round(Launcher.Placement.ANYWHERE)) {
      return listed.set().ownSampling(listed.series(), time, sources, round);
    }
  }

  @Override
  public Optional<Counting> counting() {
    return listed.set().counting(listed.series(), side.round(Launcher.Placement.ANYWHERE)::under);
  }
}
