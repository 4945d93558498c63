package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.BenchmarkFailure;
import java.util.List;

/** A set that needs more than a number of iterations to say how long a sample is. */
@Internal
public interface PacedSet extends BenchmarkSet {
  @Override
  Pace pace(Series benchmark, Round round) throws BenchmarkFailure;

  @Override
  List<Measurement> sample(Series benchmark, Pace pace, Round round) throws BenchmarkFailure;

  @Override
  default List<Measurement> sample(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    return sample(benchmark, Pace.of(iterations, 1), round);
  }
}
