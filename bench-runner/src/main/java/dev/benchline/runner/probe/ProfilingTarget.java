package dev.benchline.runner.probe;

import dev.benchline.core.stack.Allocations;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Sampling;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One side of a benchmark, which can be run under a tool. */
public interface ProfilingTarget {
  /** Its time-out is multiplied by this under a tool. */
  int SLOWER = 100;

  /**
   * Runs the benchmark over and over for about this long, in one process tree that {@code tool}
   * starts.
   */
  MeasuredPeriod loop(UnaryOperator<Command> tool, Duration time) throws BenchmarkFailure;

  /** Empty if it cannot be told how many calls to make. */
  Optional<Counting> counting();

  Sources sources();

  /** False for a stack of the code that only drives the benchmark. */
  default boolean isMeasured(List<Frame> stack) {
    return true;
  }

  /** Where it runs in an interpreter that counts them itself. */
  default Optional<Allocations> ownAllocations() throws BenchmarkFailure {
    return Optional.empty();
  }

  /** Roughly what one call takes; 0 if that is not known. */
  default double callNanos() {
    return 0;
  }

  /**
   * Whether a symbol is that of a harness's timed loop, so that the loop lasts as long as it is on
   * the stack.
   */
  default boolean isTimedLoop(String symbol) {
    return false;
  }

  /**
   * Whether a symbol is that of the harness's function that calls a benchmark. What follows its
   * last call is no part of one.
   */
  default boolean callsBenchmark(String symbol) {
    return false;
  }

  /** Its stacks, where it runs in an interpreter that samples itself. */
  default Optional<Sampling> ownSampling(Duration time) throws BenchmarkFailure {
    return Optional.empty();
  }

  /** A file with the same code as one that is run, and with debug information if there is one. */
  default Path withDebugInformation(Path module) {
    return module;
  }
}
