package dev.benchline.compare.baseline;

import dev.benchline.compare.history.Trend;
import dev.benchline.core.result.Unit;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The best figures that a series has had lately. Runs of different moments differ by far more than
 * any fixed threshold on a busy machine, and by far less on a quiet one, so a result is suspect
 * only if it lies outside all of them.
 */
record UsualRange(double low, double high, int count) {
  static final int WINDOW = 30;
  private static final int NEEDED = 20;
  private static final double LEAST_MARGIN = 0.01;
  private static final double MICROSECOND = 1000;

  /** Of the points up to {@code last} that did the same work; empty if they are too few. */
  static Optional<UsualRange> of(Trend trend, int last) {
    double[] bests =
        IntStream.iterate(
                last,
                point -> point >= 0 && trend.workload(point).equals(trend.workload(last)),
                point -> point - 1)
            .mapToDouble(trend::best)
            .filter(best -> best > 0)
            .limit(WINDOW)
            .sorted()
            .toArray();
    if (bests.length < NEEDED || trend.key().unit().isExact()) {
      return Optional.empty();
    }
    boolean coarseClock =
        trend.key().unit().equals(Unit.NANOSECONDS)
            && Arrays.stream(bests).allMatch(best -> best % MICROSECOND == 0);
    double margin =
        Math.exp(Math.max(LEAST_MARGIN, coarseClock ? MICROSECOND / bests[bests.length / 2] : 0));
    return Optional.of(
        new UsualRange(bests[0] / margin, bests[bests.length - 1] * margin, bests.length));
  }

  /** 1 above the range, -1 below it, else 0. */
  int side(double best) {
    return best > high ? 1 : best < low ? -1 : 0;
  }
}
