package dev.benchline.report.view;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import dev.benchline.compare.history.Trend;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;

/** A trend in a few characters. */
final class Sparklines {
  private static final String BARS = "▁▂▃▄▅▆▇█";

  /**
   * A series that varies by less than this does not fill the height, so that noise does not look
   * like a step.
   */
  private static final double LEAST_HEIGHT = 0.05;

  private Sparklines() {}

  /**
   * The points from {@code from} up to {@code to}, as far as they exist; a cross marks one without
   * a figure.
   */
  static String of(Trend trend, int from, int to) {
    double[] values =
        IntStream.range(Math.max(0, from), Math.min(trend.size(), to))
            .mapToDouble(trend::median)
            .toArray();
    DoubleSummaryStatistics range =
        Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    double height =
        Doubles.max(
            range.getMax() - range.getMin(),
            LEAST_HEIGHT * Math.abs(range.getMax()),
            Double.MIN_NORMAL);
    return Arrays.stream(values)
        .mapToObj(value -> Double.isFinite(value) ? bar((value - range.getMin()) / height) : "×")
        .collect(joining());
  }

  /** {@code height} is from 0 to 1. */
  static String bar(double height) {
    return String.valueOf(BARS.charAt((int) Math.round(height * (BARS.length() - 1))));
  }
}
