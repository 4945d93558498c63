package dev.benchline.runner.run;

import com.google.common.math.Quantiles;
import dev.benchline.core.result.Samples;
import java.util.Arrays;

/** Collects one dataset's samples, and decides when there are enough. */
final class Sampler {
  /** Keeps a run file small where calls are tiny and the time allowed is long. */
  private static final int MAX_SAMPLES = 1_000_000;

  private final RunSettings options;
  private double[] nanos = new double[64];
  private int count;
  private long wallNanos;
  private long deadlineNanos = -1;
  private int nextLook;
  private boolean done;

  Sampler(RunSettings options) {
    this.options = options;
  }

  /**
   * Takes a call's figure, and the wall time that it cost with the protocol around it.
   *
   * @param shortOfTime true if only the calls that were asked for by number may still be made
   */
  void add(double sampleNanos, long costNanos, boolean shortOfTime) {
    if (count == nanos.length) {
      nanos = Arrays.copyOf(nanos, count * 2);
    }
    nanos[count++] = sampleNanos;
    wallNanos += costNanos;
    done =
        count >= options.minCalls()
            && (shortOfTime || count >= MAX_SAMPLES || (progress() >= 1 && hasWaitedEnough()));
  }

  private boolean hasWaitedEnough() {
    if (deadlineNanos < 0) {
      deadlineNanos =
          wallNanos
              + (options.settlingTime() == null ? wallNanos : options.settlingTime().toNanos());
    }
    if (wallNanos >= deadlineNanos) {
      return true;
    } else if (count < nextLook) {
      return false;
    }
    nextLook = count + Math.max(1, count / 5);
    return hasSettled();
  }

  int count() {
    return count;
  }

  /** It needs no more calls, whatever was asked for. */
  void stop() {
    done = true;
  }

  boolean isDone() {
    return done;
  }

  /** The share of the least number of calls, or of the least time, whichever is behind. */
  double progress() {
    double byCalls = (double) count / options.minCalls();
    return options.minTime().isZero()
        ? byCalls
        : Math.min(byCalls, (double) wallNanos / options.minTime().toNanos());
  }

  boolean hasSettled() {
    return Settling.hasSettled(Arrays.copyOf(nanos, count));
  }

  /** The median of the latest calls, which is cheap enough to show between them. */
  double interimNanos() {
    return count == 0
        ? Double.NaN
        : Quantiles.median()
            .computeInPlace(Arrays.copyOfRange(nanos, Math.max(0, count - 99), count));
  }

  Samples samples() {
    return Samples.of(Arrays.copyOf(nanos, count));
  }
}
