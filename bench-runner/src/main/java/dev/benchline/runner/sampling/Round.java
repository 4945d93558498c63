package dev.benchline.runner.sampling;

import static java.util.stream.Collectors.toMap;

import com.google.common.primitives.Doubles;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What one fresh process of each side gave for one timing: the timing, and then its other metrics.
 */
record Round(
    boolean baseFirst, boolean alternating, List<Measurement> base, List<Measurement> head) {
  void requireNoFailure() throws PairedBenchmark.SideFailed {
    requireNoFailure(true, base);
    requireNoFailure(false, head);
  }

  /** A side has no sample at all if the other failed first. */
  private static void requireNoFailure(boolean isBase, List<Measurement> side)
      throws PairedBenchmark.SideFailed {
    if (hasFailed(side)) {
      throw new PairedBenchmark.SideFailed(
          isBase,
          side.get(0)
              .failure()
              .orElse(new Outcome.Failed(Outcome.Cause.ERROR, "a later process skipped it")));
    }
  }

  static boolean hasFailed(List<Measurement> side) {
    return !side.isEmpty() && side.get(0).samples().isEmpty();
  }

  /** Empty if a side has lost the device's clock that its check had. */
  Optional<Round> on(Measurement.Clock ofBase, Measurement.Clock ofHead) {
    return on(ofBase, base)
        .flatMap(
            before ->
                on(ofHead, head).map(after -> new Round(baseFirst, alternating, before, after)));
  }

  private static Optional<List<Measurement>> on(Measurement.Clock clock, List<Measurement> side) {
    return Optional.of(clock == Measurement.Clock.HOST ? HostClock.of(side) : side)
        .filter(measurements -> measurements.get(0).clock() == clock);
  }

  /** Other programs' load is taken out of both sides' times, or else of neither's. */
  PairedSample asSample() {
    double[] before = base.get(0).samples().orElseThrow().toArray();
    double[] after = head.get(0).samples().orElseThrow().toArray();
    Optional<double[]> waitsBefore = waits(base, before.length);
    Optional<double[]> waitsAfter = waits(head, after.length);
    OptionalDouble waitedShare = OptionalDouble.empty();
    if (waitsBefore.isPresent() && waitsAfter.isPresent()) {
      waitedShare =
          OptionalDouble.of(
              sum(waitsBefore.get(), waitsAfter.get()) / Math.max(1, sum(before, after)));
      Arrays.setAll(before, i -> before[i] - waitsBefore.get()[i]);
      Arrays.setAll(after, i -> after[i] - waitsAfter.get()[i]);
    }
    // Sides that ran one after the other may have fitted in different numbers of samples.
    int count = Math.min(before.length, after.length);
    Pair timing =
        new Pair(
            baseFirst,
            alternating,
            Samples.of(Arrays.copyOf(before, count)),
            Samples.of(Arrays.copyOf(after, count)));
    return PairedSample.of(timing, figures(base), figures(head)).withWaitedShare(waitedShare);
  }

  private static double sum(double[] some, double[] others) {
    return Arrays.stream(Doubles.concat(some, others)).sum();
  }

  private static Optional<double[]> waits(List<Measurement> side, int samples) {
    return side.stream()
        .filter(Round::isWait)
        .flatMap(waits -> waits.samples().stream())
        .filter(waits -> waits.count() == samples)
        .findFirst()
        .map(Samples::toArray);
  }

  private static Map<String, Double> figures(List<Measurement> side) {
    return side.stream()
        .skip(1)
        .filter(figure -> !isWait(figure) && figure.median().isPresent())
        .collect(
            toMap(
                figure -> figure.series().metric(),
                figure -> figure.median().orElseThrow(),
                (first, later) -> later));
  }

  private static boolean isWait(Measurement figure) {
    return figure.series().metric().equals(Series.PROCESSOR_WAIT);
  }
}
