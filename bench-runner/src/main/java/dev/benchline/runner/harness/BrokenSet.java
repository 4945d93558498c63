package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.BenchmarkFailure;
import java.util.List;

/** A part of a project that could not be built, such as one module. The other parts go on. */
@Internal
public record BrokenSet(String name, BenchmarkFailure failure) implements BenchmarkSet {
  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    throw failure;
  }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    throw failure;
  }
}
