package dev.benchline.runner.shard;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** How long the benchmarks of a suite took on an earlier occasion. */
public final class Durations {
  /** Takes every dataset to be as long as any other. */
  public static final Durations NONE = new Durations(Map.of());

  private final Map<String, Double> secondsByDataset = new HashMap<>();
  private final Map<String, Double> secondsByBuild = new HashMap<>();
  private final double typicalSeconds;

  /**
   * The wall time that each series took. Those of {@link Series#COMPILE_TIME} count for the build.
   */
  public Durations(Map<Series, Duration> spent) {
    new TreeMap<>(spent)
        .forEach(
            (series, time) -> {
              boolean isCommand = series.backend().equals(Series.COMMAND_BACKEND);
              (series.metric().equals(Series.COMPILE_TIME) ? secondsByBuild : secondsByDataset)
                  .merge(
                      isCommand ? series.benchmark() : series.label(),
                      time.toMillis() / 1e3,
                      Double::sum);
            });
    typicalSeconds =
        secondsByDataset.isEmpty() ? 1 : Quantiles.median().compute(secondsByDataset.values());
  }

  /** Estimates from a run's samples the wall time that each of its series took. */
  public static Map<Series, Duration> spentIn(Run run) {
    // Short calls are repeated for at least this long, most of which passes between them.
    Double leastSeconds =
        Doubles.tryParse(run.settings().getOrDefault("minTime", "").replaceFirst(" ?s$", ""));
    Map<Series, Duration> spent = new HashMap<>();
    for (Measurement measurement : run.measurements()) {
      Series series = measurement.series();
      if (measurement.median().isPresent()
          && (series.isTime() || series.metric().equals(Series.COMPILE_TIME))) {
        double nanos =
            measurement
                .samples()
                .map(samples -> Arrays.stream(samples.toArray()).sum())
                .orElse(measurement.median().getAsDouble());
        double least = series.isTime() && leastSeconds != null ? leastSeconds * 1e9 : 0;
        spent.put(series, Duration.ofNanos((long) Math.max(nanos, least)));
      }
    }
    return spent;
  }

  boolean isEmpty() {
    return secondsByDataset.isEmpty();
  }

  boolean knows(String dataset) {
    return secondsByDataset.containsKey(dataset);
  }

  /** Never nothing, or one shard would get all the datasets that took no time. */
  double measuringSeconds(String dataset) {
    return Math.max(1e-3, secondsByDataset.getOrDefault(dataset, typicalSeconds));
  }

  double buildSeconds(String program) {
    return secondsByBuild.getOrDefault(program, 0.0);
  }
}
