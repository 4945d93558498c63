package dev.benchline.compare.baseline;

import dev.benchline.compare.history.Trend;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Unit;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;

/**
 * The best figures that a series has had lately. Runs of different moments differ by far more than
 * any fixed threshold on a busy machine, and by far less on a quiet one, so a result is suspect
 * only if it lies outside all of them.
 */
@Internal
public record UsualRange(double low, double high, int count) {
  static final int WINDOW = 30;
  private static final int NEEDED = 20;
  private static final double LEAST_MARGIN = 0.01;
  private static final double MICROSECOND = 1000;

  /** Of the points up to {@code last} that did the same work; empty if they are too few. */
  static Optional<UsualRange> of(Trend trend, int last) {
    return of(trend, last, trend::best);
  }

  /**
   * The same, of any figure of a point. The site calls it millions of times, so it uses no stream.
   */
  public static Optional<UsualRange> of(Trend trend, int last, IntToDoubleFunction figure) {
    double[] figures = new double[WINDOW];
    int count = 0;
    double least = Double.POSITIVE_INFINITY;
    double most = 0;
    int first = trend.sameWorkSince(last);
    for (int point = last; point >= first && count < WINDOW; point--) {
      double value = figure.applyAsDouble(point);
      if (value > 0) {
        figures[count++] = value;
        least = value < least ? value : least;
        most = value > most ? value : most;
      }
    }
    if (count < NEEDED || trend.key().unit().isExact()) {
      return Optional.empty();
    }
    boolean tickMayMatter =
        trend.key().unit().equals(Unit.NANOSECONDS) && MICROSECOND / least > LEAST_MARGIN;
    double margin = Math.exp(Math.max(LEAST_MARGIN, tickMayMatter ? tick(figures, count) : 0));
    return Optional.of(new UsualRange(least / margin, most * margin, count));
  }

  /** A coarse clock's tick, as a share of the middle time; 0 for a fine clock. */
  private static double tick(double[] times, int count) {
    if (!Arrays.stream(times, 0, count).allMatch(time -> time % MICROSECOND == 0)) {
      return 0;
    }
    Arrays.sort(times, 0, count);
    return MICROSECOND / times[count / 2];
  }

  /** 1 above the range, -1 below it, else 0. */
  int side(double best) {
    return best > high ? 1 : best < low ? -1 : 0;
  }
}
