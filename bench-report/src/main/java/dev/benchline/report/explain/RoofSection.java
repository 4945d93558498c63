package dev.benchline.report.explain;

import com.google.common.collect.Lists;
import dev.benchline.compare.explain.Exhibit;
import dev.benchline.compare.gpu.Roofline;
import dev.benchline.report.Quantities;
import dev.benchline.report.Section;
import dev.benchline.report.chart.LogChart;
import dev.benchline.report.chart.Roof;
import java.util.List;

/** Where a kernel stands under its device's peaks, on each side. */
final class RoofSection {
  /** Peaks that are this near are the same one, read twice. */
  private static final double SAME_PEAK = 1.3;

  private RoofSection() {}

  static Section of(Exhibit.Roof roof) {
    List<Double> intensities = List.of(intensity(roof.base()), intensity(roof.head()));
    List<LogChart.Line> lines =
        Lists.newArrayList(point("Base", roof.base()), point("New", roof.head()));
    boolean haveOneRoof =
        Math.abs(Math.log(roof.base().peakFlops() / roof.head().peakFlops())) < Math.log(SAME_PEAK);
    lines.add(
        Roof.of(
            haveOneRoof ? "the peaks" : "the base's peaks",
            roof.base().peakFlops(),
            roof.base().peakBytes(),
            intensities));
    if (!haveOneRoof) {
      lines.add(
          Roof.of(
              "the new side's peaks",
              roof.head().peakFlops(),
              roof.head().peakBytes(),
              intensities));
    }
    return LogChart.of(
        roof.title(),
        "The peaks are those of the device's memory, and of 32-bit floats or of the tensor cores where a side uses them.",
        Roof.INTENSITY,
        "rate",
        Quantities::flops,
        lines);
  }

  private static LogChart.Line point(String side, Roofline place) {
    String rates =
        side
            + ": "
            + Quantities.flops(place.flops())
            + ", "
            + Quantities.bytesPerSecond(place.bytes());
    return new LogChart.Line(
        side, List.of(new LogChart.Point(intensity(place), place.flops(), rates)), false);
  }

  private static double intensity(Roofline place) {
    return place.flops() / place.bytes();
  }
}
