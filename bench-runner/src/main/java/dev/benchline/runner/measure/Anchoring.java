package dev.benchline.runner.measure;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import dev.benchline.core.Cancelled;
import dev.benchline.core.MachineFault;
import dev.benchline.core.pair.Matchup;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Locks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Pairs a run's timings with those of a fixed revision. The ratio leaves out the machine's state of
 * the day, which in plain history hides any small step.
 */
final class Anchoring {
  private static final int PAIRS = 3;

  /** One variant on both sides. */
  record Stages(Stage anchor, Stage head) {}

  private final List<Stages> variants;
  private final Workbench bench;

  Anchoring(List<Stages> variants, Workbench bench) {
    this.variants = variants;
    this.bench = bench;
  }

  List<Stage> stages() {
    return variants.stream().flatMap(both -> Stream.of(both.anchor(), both.head())).toList();
  }

  /**
   * The run, with a ratio for each timing that the anchor has too. If cancelled, for some of them.
   */
  Run addTo(Run run) {
    Map<Series, Measurement> measurements =
        new LinkedHashMap<>(Maps.uniqueIndex(run.measurements(), Measurement::series));
    Run.Builder anchored = run.toBuilder();
    try {
      for (Stages both : variants) {
        try (Locks.Held measuring = bench.machineLock().forMeasuring(both.head().deviceIds())) {
          pairAll(
              new StagedSides(
                  both.anchor(), both.head(), false, bench, run.started(), new SplittableRandom()),
              measurements);
        }
      }
    } catch (Cancelled e) {
      anchored.warn("interrupted before every timing was paired with the anchor");
    } catch (MachineFault e) {
      anchored.warn("not every timing was paired with the anchor, for " + e.getMessage());
    }
    long unpaired =
        measurements.values().stream()
            .filter(
                m ->
                    m.series().isTime()
                        && m.median().isPresent()
                        && m.detail(Measurement.ANCHOR).isEmpty())
            .count();
    if (unpaired > 0) {
      anchored.warn(
          unpaired
              + " of the timings have no ratio, since the anchor lacks them or fails on them; a later --anchor may help");
    }
    return anchored.measurements(measurements.values()).build();
  }

  private void pairAll(Sides sides, Map<Series, Measurement> measurements) {
    List<Matchup> matchups =
        sides.matchups().stream()
            .filter(matchup -> measurements.containsKey(matchup.series()))
            .toList();
    bench.progress().begin("Pairing with the anchor", matchups.size());
    try {
      for (Matchup matchup : matchups) {
        Measurement timing = requireNonNull(measurements.get(matchup.series()));
        OptionalDouble ratio =
            timing.median().isPresent() ? ratio(matchup) : OptionalDouble.empty();
        ratio.ifPresent(
            found ->
                measurements.put(
                    timing.series(),
                    timing
                        .withDetail(Measurement.ANCHOR, sides.base().revision().id())
                        .withDetail(Measurement.ANCHOR_RATIO, Float.toString((float) found))));
        bench
            .progress()
            .finished(
                timing.series().label(), ratio.isPresent() ? "paired" : "not paired", Double.NaN);
      }
    } finally {
      bench.progress().end();
    }
  }

  private static OptionalDouble ratio(Matchup matchup) {
    Matchup.Check check = matchup.check();
    if (Stream.of(check.base(), check.head())
        .anyMatch(side -> side.isEmpty() || side.get(0).median().isEmpty())) {
      return OptionalDouble.empty();
    }
    double[] logs = new double[PAIRS];
    try {
      for (int i = 0; i < PAIRS; i++) {
        logs[i] = matchup.nextPair().logRatio();
      }
    } catch (Matchup.SideFailed e) {
      return OptionalDouble.empty();
    }
    return OptionalDouble.of(Math.exp(Quantiles.median().computeInPlace(logs)));
  }
}
