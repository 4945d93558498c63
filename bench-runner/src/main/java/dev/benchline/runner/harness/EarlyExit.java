package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;

/**
 * A process that exits with status 0 before its framework has finished has failed. Otherwise the
 * benchmarks that it never reached would seem to have been removed.
 */
@Internal
public final class EarlyExit {
  private EarlyExit() {}

  /** {@code missing} is what the framework does last, such as "Go printed PASS". */
  public static BenchmarkFailure before(String missing) {
    return new BenchmarkFailure(
        Outcome.Cause.CRASH,
        "the process exited early with status 0, before " + missing + ". Look for a call of exit");
  }
}
