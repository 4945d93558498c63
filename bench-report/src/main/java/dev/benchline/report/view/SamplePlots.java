package dev.benchline.report.view;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.core.Words;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Unit;
import dev.benchline.report.Plot;
import dev.benchline.report.Quantities;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Plots samples on a shared axis, each set with its quartiles and median. */
final class SamplePlots {
  private static final int MAX_POINTS = 80;
  private static final int SKETCH_WIDTH = 12;

  private final double low;
  private final double high;
  private final boolean isCut;

  /** The slowest few calls would squeeze all the others into a corner, so they sit on the edge. */
  private SamplePlots(List<Samples> all) {
    low = all.stream().mapToDouble(samples -> samples.percentile(0)).min().orElseThrow();
    high =
        all.stream()
            .mapToDouble(samples -> samples.percentile(samples.count() > 20 ? 97 : 100))
            .max()
            .orElseThrow();
    isCut = all.stream().anyMatch(samples -> samples.percentile(100) > high);
  }

  /** One set, with a histogram as its text. */
  static Section.Cell of(Measurement measurement) {
    Samples samples = measurement.samples().orElse(null);
    if (samples == null || samples.count() == 1) {
      return Section.Cell.of("");
    }
    SamplePlots axis = new SamplePlots(List.of(samples));
    Plot plot =
        axis.plot(
            List.of(axis.strip(samples, Tone.PLAIN)),
            measurement.unit(),
            describe(samples, measurement.unit()));
    return new Section.Cell(axis.histogram(samples), Tone.PLAIN, plot);
  }

  /** The base above the new side; either may be missing. */
  static Section.Cell of(Comparison row) {
    Map<Tone, Samples> sides = new LinkedHashMap<>();
    Optional.ofNullable(row.base())
        .flatMap(Measurement::samples)
        .ifPresent(samples -> sides.put(Tone.MUTED, samples));
    Optional.ofNullable(row.head())
        .flatMap(Measurement::samples)
        .ifPresent(samples -> sides.put(Tone.PLAIN, samples));
    if (sides.isEmpty()) {
      return Section.Cell.of("");
    }
    SamplePlots axis = new SamplePlots(List.copyOf(sides.values()));
    List<Plot.Strip> strips = new ArrayList<>();
    StringJoiner description = new StringJoiner("; ");
    sides.forEach(
        (tone, samples) -> {
          strips.add(axis.strip(samples, tone));
          description.add(
              (tone == Tone.MUTED ? "base: " : "new: ") + describe(samples, row.unit()));
        });
    return new Section.Cell("", Tone.PLAIN, axis.plot(strips, row.unit(), description.toString()));
  }

  private static String describe(Samples samples, Unit unit) {
    return Words.count(samples.count(), "sample")
        + " from "
        + Quantities.of(samples.percentile(0), unit)
        + " to "
        + Quantities.of(samples.percentile(100), unit)
        + ", median "
        + Quantities.of(samples.median(), unit);
  }

  private Plot plot(List<Plot.Strip> strips, Unit unit, String description) {
    return new Plot(
        strips,
        Quantities.of(low, unit),
        Quantities.of(high, unit) + (isCut ? ", cut" : ""),
        null,
        description);
  }

  private Plot.Strip strip(Samples samples, Tone tone) {
    double[] values = samples.toArray();
    int shown = Math.min(values.length, MAX_POINTS);
    List<Plot.Point> points =
        IntStream.range(0, shown)
            .mapToObj(
                i ->
                    new Plot.Point(
                        position(values[(int) ((long) i * values.length / shown)]),
                        (i + 0.5) / shown))
            .toList();
    return new Plot.Strip(
        tone,
        position(samples.percentile(25)),
        position(samples.median()),
        position(samples.percentile(75)),
        points);
  }

  private String histogram(Samples samples) {
    int[] counts = new int[SKETCH_WIDTH];
    for (double value : samples.toArray()) {
      counts[Math.min(SKETCH_WIDTH - 1, (int) (position(value) * SKETCH_WIDTH))]++;
    }
    double tallest = Ints.max(counts);
    return Arrays.stream(counts)
        .mapToObj(count -> Sparklines.bar(count / tallest))
        .collect(joining());
  }

  private double position(double value) {
    return high > low ? Doubles.constrainToRange((value - low) / (high - low), 0, 1) : 0.5;
  }
}
