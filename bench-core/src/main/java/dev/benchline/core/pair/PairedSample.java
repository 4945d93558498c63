package dev.benchline.core.pair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Samples;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that one fresh process of each side gave.
 *
 * @param others the noisy metrics besides the timing, by name, each in its own unit
 */
@Internal
public record PairedSample(Pair timing, Map<String, Pair> others) {
  public static PairedSample of(Pair timing) {
    return new PairedSample(timing, Map.of());
  }

  /** With the metrics that both sides have a figure for. */
  public static PairedSample of(Pair timing, Map<String, Double> base, Map<String, Double> head) {
    return new PairedSample(
        timing,
        Maps.toMap(
            Sets.intersection(base.keySet(), head.keySet()),
            metric ->
                new Pair(
                    timing.baseFirst(),
                    false,
                    Samples.of(requireNonNull(base.get(metric))),
                    Samples.of(requireNonNull(head.get(metric))))));
  }

  /** With the metrics of each side's process, whose first is the timing. */
  public static PairedSample of(Pair timing, List<Measurement> base, List<Measurement> head) {
    return of(timing, figures(base), figures(head));
  }

  private static Map<String, Double> figures(List<Measurement> process) {
    Map<String, Double> figures = new HashMap<>();
    process.stream()
        .skip(1)
        .forEach(
            figure ->
                figure.median().ifPresent(value -> figures.put(figure.series().metric(), value)));
    return figures;
  }
}
