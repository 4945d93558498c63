package dev.benchline.compare.layout;

import com.google.common.base.Ticker;
import dev.benchline.core.Executor;
import dev.benchline.core.pair.Experiment;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Two sides, of which some timings come from other builds.
 *
 * @param others by the label of a timing
 * @param keepsTheRest false to have only those timings
 */
record SwappedSides(Sides shipped, Map<String, Sides> others, boolean keepsTheRest)
    implements Sides {
  @Override
  public List<PairedBenchmark> benchmarks() {
    return Stream.concat(
            shipped.benchmarks().stream()
                .filter(one -> keepsTheRest && !others.containsKey(one.series().label())),
            others.entrySet().stream()
                .flatMap(
                    other ->
                        other.getValue().benchmarks().stream()
                            .filter(one -> one.series().label().equals(other.getKey()))))
        .toList();
  }

  @Override
  public Optional<Experiment> experiment(Series series) {
    return others.getOrDefault(series.label(), shipped).experiment(series);
  }

  @Override
  public Run base() {
    return shipped.base();
  }

  @Override
  public Run head() {
    return shipped.head();
  }

  @Override
  public Redaction redaction() {
    return shipped.redaction();
  }

  @Override
  public void abort() {
    shipped.abort();
  }

  @Override
  public Ticker ticker() {
    return shipped.ticker();
  }

  @Override
  public Executor.Alarm stopAfter(Duration budget) {
    return shipped.stopAfter(budget);
  }
}
