package dev.benchline.runner.benchmark;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import java.util.List;

/**
 * A benchmark in the hands of a sampler, with fresh processes. A failure is a result: a list that
 * holds the failed timing alone.
 */
public interface Instance extends AutoCloseable {
  /** Does what must not count as a sample. If that fails, so does the first sample. */
  default void start() {}

  default Turns turns(Series timing) {
    return Turns.ONE;
  }

  /** One call, process or loop. The timing comes first, and then its other metrics. */
  List<Measurement> sample(Series timing);

  /** Comes before a sample that follows another side's, and may make calls that pay for that. */
  default void resume() {}

  /** True once samples that are not needed would risk the time-out. */
  default boolean isShortOfTime() {
    return false;
  }

  /** The noisy figures that it has only after its samples. */
  default List<Measurement> laterFigures() {
    return List.of();
  }

  /** Checks what its latest sample gave, and completes the measurements of all its samples. */
  Result result(List<Measurement> sampled);

  @Override
  void close();
}
