package dev.benchline.report.chart;

import dev.benchline.report.Quantities;
import java.util.List;

/** The roof of a roofline chart (Williams, Waterman and Patterson, 2009). */
public final class Roof {
  public static final LogChart.Axis INTENSITY =
      new LogChart.Axis("operations for each byte", List.of());

  private Roof() {}

  /** The peaks are for each second. The line reaches past all these intensities. */
  public static LogChart.Line of(
      String name, double flops, double bytes, List<Double> intensities) {
    double ridge = flops / bytes;
    double least = intensities.stream().reduce(ridge / 2, Math::min) / 2;
    double most = intensities.stream().reduce(ridge * 2, Math::max) * 2;
    return new LogChart.Line(
        name + ": " + Quantities.bytesPerSecond(bytes) + " and " + Quantities.flops(flops),
        List.of(
            new LogChart.Point(least, least * bytes, ""),
            new LogChart.Point(ridge, flops, ""),
            new LogChart.Point(most, flops, "")),
        true);
  }
}
