package dev.benchline.runner.sampling;

import com.google.common.base.Ticker;
import com.google.common.math.Quantiles;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Instance;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.benchmark.Turns;
import dev.benchline.runner.build.JobContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One side's samples of some timings. A turn samples each of them that has not failed. */
public final class Lane {
  /** Cheap enough to show between calls. */
  private static final int INTERIM_SAMPLES = 99;

  private final Benchmark benchmark;
  private final Instance instance;
  private final List<Tally> tallies;
  private final JobContext job;
  private int turns;
  private long spentNanos;

  Lane(Benchmark benchmark, Instance instance, List<Series> timings, JobContext job) {
    this.benchmark = benchmark;
    this.instance = instance;
    this.tallies =
        timings.stream().map(timing -> new Tally(timing, benchmark.keepsItsProcess())).toList();
    this.job = job;
  }

  public Benchmark benchmark() {
    return benchmark;
  }

  Instance instance() {
    return instance;
  }

  Turns plan() {
    return instance.turns(first().timing());
  }

  void warmUp() {
    for (Tally tally : tallies) {
      if (tally.isAlive()) {
        tally.addIfFailed(attributable(instance.sample(tally.timing())));
      }
    }
  }

  void takeTurn(boolean followsAnother) {
    Ticker ticker = job.executor().ticker();
    long start = ticker.read();
    if (followsAnother) {
      instance.resume();
    }
    for (Tally tally : tallies) {
      if (tally.isAlive()) {
        tally.add(attributable(instance.sample(tally.timing())));
      }
    }
    turns++;
    spentNanos += ticker.read() - start;
  }

  boolean isAlive() {
    return tallies.stream().anyMatch(Tally::isAlive);
  }

  int turns() {
    return turns;
  }

  /** The wall time of its turns, with all that is around the samples. */
  Duration spent() {
    return Duration.ofNanos(spentNanos);
  }

  /** The first timing's samples. */
  double[] nanos() {
    return first().latest(Integer.MAX_VALUE);
  }

  /** The median of the latest of those; NaN if there are none. */
  public double interimNanos() {
    double[] latest = first().latest(INTERIM_SAMPLES);
    return latest.length == 0 ? Double.NaN : Quantiles.median().computeInPlace(latest);
  }

  void fail(Outcome.Failed failure) {
    tallies.stream()
        .filter(Tally::isAlive)
        .forEach(tally -> tally.add(List.of(tally.pooled().get(0).with(failure))));
  }

  /**
   * The first timing with its metrics, also those that come after the samples. Its result is not
   * checked.
   */
  List<Measurement> unchecked() {
    if (first().isAlive() && turns > 0) {
      first().add(attributable(instance.laterFigures()));
    }
    return first().pooled();
  }

  /** One for each timing, checked. A timing that fails its check is sampled no more. */
  public List<Result> results() {
    List<Result> results = new ArrayList<>();
    for (Tally tally : tallies) {
      Result result = tally.isAlive() ? instance.result(tally.pooled()) : Result.of(tally.pooled());
      tally.addIfFailed(attributable(result.measurements()));
      results.add(result);
    }
    return results;
  }

  private Tally first() {
    return tallies.get(0);
  }

  private List<Measurement> attributable(List<Measurement> sample) {
    sample.forEach(one -> job.attributable(one.outcome()));
    return sample;
  }
}
