package dev.benchline.runner.benchmark;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.backend.Variant;
import java.util.List;
import java.util.Optional;

/**
 * Stands where building or listing has failed.
 *
 * @param failure under the series of what is broken
 * @param brokenPart present if it stands for benchmarks whose names are not known
 */
public record BrokenBenchmark(
    List<String> id,
    String selector,
    Measurement failure,
    List<String> selection,
    Optional<String> brokenPart,
    boolean isNew,
    Variant variant)
    implements Benchmark {
  /** For a program, harness or set that could not say which benchmarks it has. */
  public static BrokenBenchmark unlisted(
      Measurement failure, String selector, List<String> selection) {
    String name = failure.series().benchmark();
    return new BrokenBenchmark(
        List.of(name), selector, failure, selection, Optional.of(name), false, Variant.PLAIN);
  }

  @Override
  public boolean isPartOf(String name) {
    return failure.series().program().equals(name) || selector.equals(name);
  }

  @Override
  public List<Series> timings() {
    return List.of(failure.series());
  }

  @Override
  public List<String> selection(Series timing) {
    return selection;
  }

  @Override
  public Instance open(Placement placement, Benchmark partner) {
    Series own = failure.series();
    return new Instance() {
      @Override
      public List<Measurement> sample(Series timing) {
        return List.of(
            failure.in(
                new Series(
                    timing.benchmark(),
                    timing.dataset(),
                    own.backend(),
                    own.variant(),
                    timing.metric())));
      }

      @Override
      public Result result(List<Measurement> sampled) {
        return Result.of(sampled);
      }

      @Override
      public void close() {}
    };
  }
}
