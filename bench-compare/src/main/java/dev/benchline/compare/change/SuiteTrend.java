package dev.benchline.compare.change;

import dev.benchline.compare.history.Trend;
import dev.benchline.core.Internal;
import java.util.BitSet;
import java.util.List;

/** How several series moved together: a geometric mean that is chained from stop to stop. */
@Internal
public final class SuiteTrend {
  private SuiteTrend() {}

  /**
   * A figure for each stop, starting from 1, and higher where things are worse; NaN where none of
   * the series was measured. A benchmark that comes, goes or changes its clock does not move it.
   * One that is edited does.
   */
  public static double[] of(List<Trend> trends, int stopCount) {
    double[] moves = new double[stopCount];
    int[] joining = new int[stopCount + 1];
    BitSet measured = new BitSet();
    for (Trend trend : trends.stream().flatMap(one -> one.byClock().stream()).toList()) {
      int sign = trend.key().unit().lowerIsBetter() ? 1 : -1;
      int previous = -1;
      for (int point = 0; point < trend.size(); point++) {
        if (trend.median(point) > 0) {
          measured.set(trend.stop(point));
          if (previous >= 0) {
            moves[trend.stop(point)] +=
                sign * Math.log(trend.median(point) / trend.median(previous));
            // It counts as unmoved at the stops that it missed, or a suite that is measured in
            // parts would take each step twice.
            joining[trend.stop(previous) + 1]++;
            joining[trend.stop(point) + 1]--;
          }
          previous = point;
        }
      }
    }
    double[] levels = new double[stopCount];
    double level = 0;
    int members = 0;
    for (int stop = 0; stop < stopCount; stop++) {
      members += joining[stop];
      level += members == 0 ? 0 : moves[stop] / members;
      levels[stop] = measured.get(stop) ? Math.exp(level) : Double.NaN;
    }
    return levels;
  }
}
