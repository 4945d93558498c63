package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.runner.BenchmarkFailure;
import java.util.List;

/**
 * A sample is the fastest of several loops, and the shorter they are, the likelier it is that one
 * escapes the machine's noise. But a short loop also escapes work that is done only now and then,
 * so it is used only where a long one agrees with it.
 */
@Internal
public final class ShortLoops {
  public static final double SHORT_NANOS = 0.25e6;

  private static final int LONGER = 20;
  private static final double AGREEMENT = 1.05;
  private static final int TRIES = 2;

  private ShortLoops() {}

  /** Gives the time of one iteration, as a sample does. */
  public interface Timer {
    double nanos(long length) throws BenchmarkFailure;
  }

  /** The length to use: {@code shortLength}, or a multiple. It may count iterations or time. */
  public static long lengthFor(long shortLength, Timer timer) throws BenchmarkFailure {
    double inShort = timer.nanos(shortLength);
    if (isLong(inShort)) {
      return shortLength;
    }
    for (int attempt = 0; attempt < TRIES; attempt++) {
      if (timer.nanos(LONGER * shortLength) <= AGREEMENT * inShort) {
        return shortLength;
      }
    }
    return LONGER * shortLength;
  }

  /** Whether a single iteration of this duration is as long as a long loop. */
  public static boolean isLong(double nanos) {
    return nanos > LONGER * SHORT_NANOS;
  }

  /** The number of loops in a sample, given the duration of one. */
  public static int count(double loopNanos) {
    return loopNanos < 4 * SHORT_NANOS ? 10 : loopNanos < 100e6 ? 3 : 1;
  }

  /** The best time among some measurements; 0 if they have none. */
  public static double best(List<Measurement> sample) {
    return sample.stream()
        .filter(one -> one.series().isTime())
        .flatMapToDouble(one -> one.best().stream())
        .findFirst()
        .orElse(0);
  }
}
