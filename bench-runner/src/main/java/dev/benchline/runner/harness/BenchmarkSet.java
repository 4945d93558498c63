package dev.benchline.runner.harness;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.runner.BenchmarkFailure;
import java.util.List;
import java.util.Map;

/**
 * Benchmarks that are listed together, such as those of one executable. If listing fails, the set
 * is one failed benchmark under its name.
 */
public interface BenchmarkSet {
  /** The same on both sides. */
  String name();

  /** The timing of each benchmark, named as in the harness's own results files. */
  List<Series> list(Round round) throws BenchmarkFailure;

  /**
   * True if starting a process costs so much that each should measure all the set's benchmarks,
   * once each.
   */
  default boolean sharesProcess() {
    return false;
  }

  /**
   * How often at most the two sides' shared processes take turns at a benchmark, for one pair. Each
   * turn is a call of {@link #sample}.
   */
  default int turns() {
    return 1;
  }

  /**
   * Starts the process that is shared, if it is slow to start. Both sides' start at once, and no
   * measuring begins before they have.
   */
  default void open(Round round) throws BenchmarkFailure {}

  /**
   * How many iterations make one short sample. Both sides then get the larger of their numbers,
   * unless that would take the other side very long.
   */
  default long calibrate(Series benchmark, Round round) throws BenchmarkFailure {
    return 1;
  }

  /**
   * Measures a benchmark briefly, in a fresh process. Gives its time for one iteration, and any
   * other metrics. Several samples count as the best of them.
   */
  List<Measurement> sample(Series benchmark, long iterations, Round round) throws BenchmarkFailure;

  /** A timing whose series has no backend, as that of an imported file has none. */
  static Series series(String benchmark, String dataset) {
    return new Series(benchmark, dataset, "", "", Series.TIME);
  }

  /** For {@link #sample}. */
  static Measurement timing(Series benchmark, double... nanos) {
    return new Measurement(
        benchmark, "", Unit.NANOSECONDS, new Outcome.Measured(Samples.of(nanos)), Map.of());
  }
}
