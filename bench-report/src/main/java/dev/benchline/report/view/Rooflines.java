package dev.benchline.report.view;

import static java.util.stream.Collectors.groupingBy;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.report.Quantities;
import dev.benchline.report.Section;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Draws each timing that declares its operations and bytes under the peaks of its machine
 * (Williams, Waterman and Patterson, 2009).
 */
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
      double ridge = flops / bytes;
      double least =
          timings.stream().mapToDouble(Rooflines::intensity).reduce(ridge / 2, Math::min) / 2;
      double most =
          timings.stream().mapToDouble(Rooflines::intensity).reduce(ridge * 2, Math::max) * 2;
      lines.add(
          new LogChart.Line(
              "the peaks: " + Quantities.bytesPerSecond(bytes) + " and " + Quantities.flops(flops),
              List.of(
                  new LogChart.Point(least, least * bytes, ""),
                  new LogChart.Point(ridge, flops, ""),
                  new LogChart.Point(most, flops, "")),
              true));
    }
    return LogChart.of(
        "Roofline of " + timings.get(0).machine(),
        hasPeaks
            ? "The peaks are those of all cores, of 32-bit floats and of main memory. Data that stays in a cache can lie above them."
            : "Run \"benchline doctor\" before a run, to have this machine's peaks drawn.",
        new LogChart.Axis("operations for each byte", List.of()),
        "rate",
        Quantities::flops,
        lines);
  }

  private static double intensity(Measurement timing) {
    return timing.amount(Measurement.FLOPS).orElseThrow()
        / timing.amount(Measurement.BYTES).orElseThrow();
  }
}
