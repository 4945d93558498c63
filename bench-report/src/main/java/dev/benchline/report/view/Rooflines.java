package dev.benchline.report.view;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.report.Quantities;
import dev.benchline.report.Section;
import dev.benchline.report.chart.LogChart;
import dev.benchline.report.chart.Roof;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws each timing that declares its operations and bytes under the peaks of its machine. */
final class Rooflines {
  private Rooflines() {}

  static List<Section> of(Run run) {
    return run.measurements().stream()
        .filter(
            one ->
                Stream.of(Measurement.FLOPS, Measurement.BYTES)
                    .allMatch(work -> one.perSecond(work).orElse(0) > 0))
        .collect(groupingBy(Measurement::machine, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(Rooflines::ofMachine)
        .toList();
  }

  private static Section ofMachine(List<Measurement> timings) {
    List<LogChart.Line> lines = new ArrayList<>();
    timings.stream()
        .collect(groupingBy(one -> one.series().label(), LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (label, variants) ->
                lines.add(
                    new LogChart.Line(
                        label,
                        variants.stream()
                            .map(
                                one ->
                                    new LogChart.Point(
                                        intensity(one),
                                        one.perSecond(Measurement.FLOPS).orElseThrow(),
                                        (label + " " + one.series().variant()).strip()
                                            + ": "
                                            + RunFacts.rates(one)))
                            .toList(),
                        false)));
    double flops = timings.get(0).amount(Measurement.PEAK_FLOPS).orElse(0);
    double bytes = timings.get(0).amount(Measurement.PEAK_BYTES).orElse(0);
    boolean hasPeaks = flops > 0 && bytes > 0;
    if (hasPeaks) {
      lines.add(Roof.of("the peaks", flops, bytes, Lists.transform(timings, Rooflines::intensity)));
    }
    return LogChart.of(
        "Roofline of " + timings.get(0).machine(),
        hasPeaks
            ? "The peaks are those of all cores, of 32-bit floats and of main memory. Data that stays in a cache can lie above them."
            : "Run \"benchline doctor\" before a run, to have this machine's peaks drawn.",
        Roof.INTENSITY,
        "rate",
        Quantities::flops,
        lines);
  }

  private static double intensity(Measurement timing) {
    return timing.amount(Measurement.FLOPS).orElseThrow()
        / timing.amount(Measurement.BYTES).orElseThrow();
  }
}
