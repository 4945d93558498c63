package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.runner.BenchmarkFailure;
import java.util.List;

/**
 * A sample is the fastest of several loops, and the shorter they are, the likelier it is that one
 * escapes the machine's noise. But a short loop also escapes work that is done only now and then,
 * and may end before the caches are warm, so it is used only where a long one agrees with it.
 */
@Internal
public final class ShortLoops {
  public static final double SHORT_NANOS = 0.25e6;

  public static final int LONGER = 20;

  private static final double AGREEMENT = 1.05;
  private static final int TRIES = 2;

  private ShortLoops() {}

  /** Gives the time of one iteration, as a sample does. */
  public interface Timer {
    double nanos(long length) throws BenchmarkFailure;
  }

  /** The length to use: {@code shortLength}, or a multiple. It may count iterations or time. */
  public static long lengthFor(long shortLength, Timer timer) throws BenchmarkFailure {
    return lengthFor(shortLength, LONGER, timer);
  }

  /** The same, where a long loop is only {@code longer} times as long. */
  public static long lengthFor(long shortLength, long longer, Timer timer) throws BenchmarkFailure {
    if (longer < 2) {
      return shortLength;
    }
    double inShort = timer.nanos(shortLength);
    if (isLong(inShort)) {
      return shortLength;
    }
    double inLong = timer.nanos(longer * shortLength);
    // Noise only ever adds, so the slower of the two gets another chance.
    for (int attempt = 0; attempt < TRIES && !agree(inShort, inLong); attempt++) {
      if (inLong > inShort) {
        inLong = Math.min(inLong, timer.nanos(longer * shortLength));
      } else {
        inShort = Math.min(inShort, timer.nanos(shortLength));
      }
    }
    return agree(inShort, inLong) ? shortLength : longer * shortLength;
  }

  public static boolean agree(double nanos, double otherNanos) {
    return Math.max(nanos, otherNanos) <= AGREEMENT * Math.min(nanos, otherNanos);
  }

  /** Whether a single iteration of this duration is as long as a long loop. */
  public static boolean isLong(double nanos) {
    return nanos > LONGER * SHORT_NANOS;
  }

  /** The number of loops in a sample, given what a process with one loop takes. */
  public static int count(double processNanos) {
    return processNanos < 20e6 ? 10 : processNanos < 100e6 ? 3 : 1;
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
