package dev.benchline.runner.run;

import static java.util.Comparator.comparing;

import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import dev.benchline.core.Cancelled;
import dev.benchline.core.MachineFault;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.runner.prepare.PreparedSuite;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Pairs a run's timings with those of a fixed revision. The ratio leaves out the machine's state of
 * the day, which in plain history hides any small step.
 */
public record Anchoring(PreparedSuite anchor, PreparedSuite head) {
  private static final int PAIRS = 3;

  /**
   * The run, with a ratio for each timing that the anchor has too. If cancelled, for some of them.
   */
  public Run addTo(Run run) {
    Map<Series, Measurement> all =
        new LinkedHashMap<>(Maps.uniqueIndex(run.measurements(), Measurement::series));
    List<Measurement> timings =
        run.measurements().stream()
            .filter(one -> one.series().isTime() && one.median().isPresent())
            .toList();
    int unpaired = timings.size();
    Run.Builder anchored = run.toBuilder();
    Progress progress = head.job().progress();
    progress.begin("Pairing with the anchor", timings.size());
    try {
      for (Measurement timing : timings) {
        Optional<Double> ratio = pairOf(timing.series()).flatMap(Anchoring::ratio);
        if (ratio.isPresent()) {
          unpaired--;
          all.put(
              timing.series(),
              timing
                  .withDetail(Measurement.ANCHOR, anchor.checkout().revision().id())
                  .withDetail(Measurement.ANCHOR_RATIO, Float.toString(ratio.get().floatValue())));
        }
        progress.finished(
            timing.series().label(), ratio.isPresent() ? "paired" : "not paired", Double.NaN);
      }
    } catch (Cancelled e) {
      anchored.warn("interrupted before every timing was paired with the anchor");
    } catch (MachineFault e) {
      anchored.warn("not every timing was paired with the anchor, for " + e.getMessage());
    } finally {
      progress.end();
    }
    if (unpaired > 0) {
      anchored.warn(
          unpaired
              + " of the timings have no ratio, since the anchor lacks them or fails on them; a later --anchor may help");
    }
    return anchored.measurements(all.values()).build();
  }

  /** The anchor's revision may give a variant another backend. */
  private Optional<PairedBenchmark> pairOf(Series timing) {
    return anchor.find(timing).stream()
        .filter(found -> found.timing().build().equals(timing.build()))
        .min(comparing(found -> !found.timing().equals(timing)))
        .map(before -> before.pairedWith(head.exactly(timing), head.job()));
  }

  private static Optional<Double> ratio(PairedBenchmark benchmark) {
    if (!benchmark.check().bothRan()) {
      return Optional.empty();
    }
    List<Double> logRatios = new ArrayList<>();
    try {
      benchmark.sample(
          (sample, spent) ->
              logRatios.add(sample.timing().logRatio()) && logRatios.size() == PAIRS);
    } catch (PairedBenchmark.SideFailed e) {
      return Optional.empty();
    }
    return Optional.of(Math.exp(Quantiles.median().compute(logRatios)));
  }
}
