package dev.benchline.runner.benchmark.framework;

import dev.benchline.core.result.Series;
import dev.benchline.core.stack.Sampling;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.probe.Counting;
import dev.benchline.runner.probe.MeasuredPeriod;
import dev.benchline.runner.probe.ProfilingTarget;
import dev.benchline.runner.probe.Sources;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One benchmark of a harness, for a profiler. {@code iterationNanos} is roughly what an iteration
 * takes.
 */
record FrameworkTarget(
    HarnessBuild build, BenchmarkSet set, Series benchmark, double iterationNanos)
    implements ProfilingTarget {
  @Override
  public MeasuredPeriod loop(UnaryOperator<Command> tool, Duration time) throws BenchmarkFailure {
    try (HarnessRound round = build.round(Placement.ANYWHERE)) {
      BenchmarkSet.Loop loop = set.loop(benchmark, time, iterationNanos, round.under(tool));
      return MeasuredPeriod.beforeEnd(loop.nanos(), loop.thenNanos(), Double.NaN);
    }
  }

  @Override
  public Optional<Sampling> ownSampling(Duration time) throws BenchmarkFailure {
    try (HarnessRound round = build.round(Placement.ANYWHERE)) {
      return set.ownSampling(benchmark, time, sources(), round);
    }
  }

  @Override
  public Optional<Counting> counting() {
    return set.counting(benchmark, build.round(Placement.ANYWHERE)::under);
  }

  @Override
  public Sources sources() {
    return build.sources();
  }
}
