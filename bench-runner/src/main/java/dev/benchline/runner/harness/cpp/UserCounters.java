package dev.benchline.runner.harness.cpp;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableSet;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * How the counters of one Google Benchmark depend on the length of its loop. Its report does not
 * say, so they are compared in loops of two lengths.
 *
 * @param summed those that grow in step with the iterations
 * @param unknown those that grow in some other way, or could not be compared
 */
record UserCounters(Set<String> summed, Set<String> unknown) {
  static final UserCounters AS_GIVEN = new UserCounters(Set.of(), Set.of());

  private static final ImmutableSet<String> OF_THE_FRAMEWORK =
      ImmutableSet.of(Series.TIME, Series.CPU_TIME, "bytes_per_second", "items_per_second");

  /** The most by which the power of the iterations in a counter may be off 0, or off 1. */
  private static final double TOLERANCE = 0.3;

  static boolean areIn(List<Measurement> sample) {
    return !figures(sample).isEmpty();
  }

  /** {@code longer} had {@code growth} times the iterations. */
  static UserCounters of(List<Measurement> shorter, List<Measurement> longer, double growth) {
    Set<String> summed = new TreeSet<>();
    Set<String> unknown = new TreeSet<>();
    Map<String, Double> later = figures(longer);
    figures(shorter)
        .forEach(
            (metric, before) -> {
              double after = later.getOrDefault(metric, Double.NaN);
              double power = after == before ? 0 : Math.log(after / before) / Math.log(growth);
              if (growth >= 2 && Math.abs(power - 1) < TOLERANCE) {
                summed.add(metric);
              } else if (!(growth >= 2 && Math.abs(power) < TOLERANCE)) {
                unknown.add(metric);
              }
            });
    return new UserCounters(summed, unknown);
  }

  private static Map<String, Double> figures(List<Measurement> sample) {
    return sample.stream()
        .filter(one -> !OF_THE_FRAMEWORK.contains(one.series().metric()))
        .filter(one -> one.median().isPresent())
        .collect(toMap(one -> one.series().metric(), one -> one.median().orElseThrow()));
  }

  /** A sample whose figures do not depend on the number of its iterations. */
  List<Measurement> forEachIteration(List<Measurement> sample, long iterations) {
    return sample.stream()
        .filter(one -> !unknown.contains(one.series().metric()))
        .map(
            one ->
                summed.contains(one.series().metric())
                    ? one.with(
                            new Outcome.Measured(
                                Samples.of(one.best().orElseThrow() / (double) iterations)))
                        .withNotes(List.of("for each iteration"))
                    : one)
        .map(
            one ->
                one.series().isTime() && !unknown.isEmpty()
                    ? one.withNotes(
                        List.of(
                            "counters that may depend on the number of iterations are left out: "
                                + String.join(", ", unknown)))
                    : one)
        .toList();
  }
}
