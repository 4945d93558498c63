package dev.benchline.report.site;

import dev.benchline.compare.change.Step;
import dev.benchline.compare.history.Trend;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** A stretch of a series, as the heights of a small line. */
final class Sparkline {
  private static final int TOP = 20;
  private static final int FAILED = -1;
  private static final int POINTS = 50;

  /**
   * A series that moved less than this does not fill the height, so that noise does not look like a
   * step.
   */
  private static final double LEAST_SPAN = 0.1;

  private Sparkline() {}

  static List<Integer> ofLatest(Trend trend) {
    return of(trend, trend.size() - POINTS, trend.size());
  }

  /** Has the step in the middle, unless the series ends soon after. */
  static List<Integer> around(Trend trend, Step step) {
    if (step.isDrift()) {
      return ofLatest(trend.thinned(step.from(), step.to(), POINTS));
    }
    int end = Math.min(trend.size(), trend.pointFrom(step.to()) + POINTS / 2);
    return of(trend, end - POINTS, end);
  }

  private static List<Integer> of(Trend trend, int from, int end) {
    int[] points =
        IntStream.range(Math.max(0, from), end)
            .filter(point -> !Double.isNaN(trend.median(point)) || trend.failure(point).isPresent())
            .toArray();
    DoubleSummaryStatistics all =
        Arrays.stream(points)
            .mapToDouble(trend::median)
            .filter(Double::isFinite)
            .summaryStatistics();
    double middle = (all.getMin() + all.getMax()) / 2;
    double span =
        Math.max(
            all.getMax() - all.getMin(),
            Math.max(LEAST_SPAN * Math.abs(middle), Double.MIN_NORMAL));
    return Arrays.stream(points)
        .mapToDouble(trend::median)
        .mapToObj(
            median ->
                Double.isNaN(median)
                    ? FAILED
                    : (int) Math.round(TOP * (0.5 + (median - middle) / span)))
        .toList();
  }
}
