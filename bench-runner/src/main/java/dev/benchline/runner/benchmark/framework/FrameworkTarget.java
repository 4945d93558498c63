package dev.benchline.runner.benchmark.framework;

import dev.benchline.core.result.Series;
import dev.benchline.core.stack.Allocations;
import dev.benchline.core.stack.Frame;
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
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * One benchmark of a harness, for a profiler. {@code iterationNanos} is roughly what an iteration
 * takes.
 */
record FrameworkTarget(
    HarnessBuild build, BenchmarkSet set, Series benchmark, double iterationNanos)
    implements ProfilingTarget {
  /**
   * criterion never inlines these. Its program runs the set-up of every benchmark, before the
   * chosen one and after it.
   */
  private static final Pattern TIMED_LOOP = Pattern.compile(".*9criterion.*Bencher.*\\d+iter.*");

  private static final Pattern AROUND_THE_LOOP =
      Pattern.compile(".*9criterion.*(7Routine|9Criterion|14BenchmarkGroup).*");
  private static final Pattern CALLS_A_BENCHMARK =
      Pattern.compile(
          "testing\\.\\(\\*B\\)\\.runN|_ZNK?9benchmark8internal\\d+(BenchmarkInstance|FunctionBenchmark)3Run.*");

  @Override
  public boolean isTimedLoop(String symbol) {
    return TIMED_LOOP.matcher(symbol).matches();
  }

  @Override
  public boolean callsBenchmark(String symbol) {
    return CALLS_A_BENCHMARK.matcher(symbol).matches();
  }

  /**
   * criterion calls a benchmark's closure again and again, each time with what it does before its
   * loop.
   */
  @Override
  public boolean isMeasured(List<Frame> stack) {
    return stack.stream().map(Frame::symbol).anyMatch(this::isTimedLoop)
        || stack.stream().map(Frame::symbol).noneMatch(AROUND_THE_LOOP.asMatchPredicate());
  }

  @Override
  public double callNanos() {
    return iterationNanos;
  }

  @Override
  public Optional<Allocations> ownAllocations() throws BenchmarkFailure {
    try (HarnessRound round = build.round(Placement.ANYWHERE)) {
      return set.ownAllocations(benchmark, sources(), round);
    }
  }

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
