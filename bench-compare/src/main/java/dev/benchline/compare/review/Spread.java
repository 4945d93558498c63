package dev.benchline.compare.review;

import com.google.common.math.Stats;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import java.util.Map;

/** The statistics that a review shows beside a median. */
@Internal
public final class Spread {
  public static final String MEAN = "mean";
  public static final String DEVIATION = "stddev";

  private Spread() {}

  /** Has neither for a single sample, and what another tool gave where there are no samples. */
  public static Map<String, Double> of(Measurement measurement) {
    if (measurement.outcome() instanceof Outcome.Summarised summary) {
      return summary.statistics();
    }
    return measurement
        .samples()
        .map(samples -> Stats.of(samples.toArray()))
        .filter(stats -> stats.count() > 1 && Double.isFinite(stats.sampleVariance()))
        .map(stats -> Map.of(MEAN, stats.mean(), DEVIATION, stats.sampleStandardDeviation()))
        .orElse(Map.of());
  }
}
