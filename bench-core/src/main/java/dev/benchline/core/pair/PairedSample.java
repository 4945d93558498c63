package dev.benchline.core.pair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Samples;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * All that one fresh process of each side gave.
 *
 * @param others the noisy metrics besides the timing, by name, each in its own unit
 * @param waitedShare how much of the wall time was a wait for a processor, if the timing is without
 *     that
 * @param inRandomOrder true if the two are no pair, but runs from a wholly random order
 */
@Internal
public record PairedSample(
    Pair timing, Map<String, Pair> others, OptionalDouble waitedShare, boolean inRandomOrder) {
  public static PairedSample of(Pair timing) {
    return of(timing, Map.of(), Map.of());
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
                    Samples.of(requireNonNull(head.get(metric))))),
        OptionalDouble.empty(),
        false);
  }

  public PairedSample withWaitedShare(OptionalDouble share) {
    return new PairedSample(timing, others, share, inRandomOrder);
  }

  public PairedSample withOrder(boolean isRandom) {
    return new PairedSample(timing, others, waitedShare, isRandom);
  }
}
