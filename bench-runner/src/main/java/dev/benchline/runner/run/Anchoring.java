package dev.benchline.runner.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import dev.benchline.core.Cancelled;
import dev.benchline.core.MachineFault;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.pair.PreparedSides;
import dev.benchline.runner.prepare.PreparedSuite;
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
public final class Anchoring {
  private static final int PAIRS = 3;

  /** One variant on both sides. */
  public record Both(PreparedSuite anchor, PreparedSuite head) {}

  private final List<Both> variants;
  private final JobContext job;

  public Anchoring(List<Both> variants, JobContext job) {
    this.variants = variants;
    this.job = job;
  }

  public List<PreparedSuite> suites() {
    return variants.stream().flatMap(both -> Stream.of(both.anchor(), both.head())).toList();
  }

  /**
   * The run, with a ratio for each timing that the anchor has too. If cancelled, for some of them.
   */
  public Run addTo(Run run) {
    Map<Series, Measurement> measurements =
        new LinkedHashMap<>(Maps.uniqueIndex(run.measurements(), Measurement::series));
    Run.Builder anchored = run.toBuilder();
    try {
      for (Both both : variants) {
        try (Locks.Held measuring = job.machineLock().forMeasuring(both.head().deviceIds())) {
          pairAll(
              new PreparedSides(
                  both.anchor(), both.head(), false, job, run.started(), new SplittableRandom()),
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
    List<PairedBenchmark> benchmarks =
        sides.benchmarks().stream()
            .filter(benchmark -> measurements.containsKey(benchmark.series()))
            .toList();
    job.progress().begin("Pairing with the anchor", benchmarks.size());
    try {
      for (PairedBenchmark benchmark : benchmarks) {
        Measurement timing = requireNonNull(measurements.get(benchmark.series()));
        OptionalDouble ratio =
            timing.median().isPresent() ? ratio(benchmark) : OptionalDouble.empty();
        ratio.ifPresent(
            found ->
                measurements.put(
                    timing.series(),
                    timing
                        .withDetail(Measurement.ANCHOR, sides.base().revision().id())
                        .withDetail(Measurement.ANCHOR_RATIO, Float.toString((float) found))));
        job.progress()
            .finished(
                timing.series().label(), ratio.isPresent() ? "paired" : "not paired", Double.NaN);
      }
    } finally {
      job.progress().end();
    }
  }

  private static OptionalDouble ratio(PairedBenchmark benchmark) {
    PairedBenchmark.Check check = benchmark.check();
    if (Stream.of(check.base(), check.head())
        .anyMatch(side -> side.isEmpty() || side.get(0).median().isEmpty())) {
      return OptionalDouble.empty();
    }
    double[] logs = new double[PAIRS];
    try {
      for (int i = 0; i < PAIRS; i++) {
        logs[i] = benchmark.nextSample().timing().logRatio();
      }
    } catch (PairedBenchmark.SideFailed e) {
      return OptionalDouble.empty();
    }
    return OptionalDouble.of(Math.exp(Quantiles.median().computeInPlace(logs)));
  }
}
