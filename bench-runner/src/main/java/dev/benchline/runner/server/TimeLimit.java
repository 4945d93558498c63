package dev.benchline.runner.server;

import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.exec.Exits;
import java.time.Duration;

/** Time that a server may spend on a group of commands, all together. */
public final class TimeLimit {
  private final Duration limit;
  private final String purpose;
  private long spentNanos;

  /** {@code purpose} completes the sentence "the server took over 5 s for". */
  public TimeLimit(Duration limit, String purpose) {
    this.limit = limit;
    this.purpose = purpose;
  }

  public boolean isHalfSpent() {
    return spentNanos > limit.toNanos() / 2;
  }

  long leftNanos() {
    return limit.toNanos() - spentNanos;
  }

  void spend(long nanos) {
    spentNanos += nanos;
  }

  BenchmarkFailure exceeded() {
    return new BenchmarkFailure(
        Outcome.Cause.TIMEOUT,
        "timed out: the server took over "
            + Exits.seconds(limit)
            + " for "
            + purpose
            + "; see --timeout");
  }
}
