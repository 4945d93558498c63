package dev.benchline.runner.benchmark;

import com.google.common.collect.Lists;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What an instance gave for one timing. Closing it deletes the outputs.
 *
 * @param measurements the timing or its failure, and then the other figures
 * @param singleThreaded true if it was seen to do one thing at a time
 */
public record Result(List<Measurement> measurements, boolean singleThreaded, List<Output> outputs)
    implements AutoCloseable {
  /** Of a side that lacks the timing. */
  public static final Result ABSENT = of(List.of());

  public static Result of(List<Measurement> measurements) {
    return new Result(measurements, false, List.of());
  }

  public boolean succeeded() {
    return !measurements.isEmpty() && measurements.get(0).median().isPresent();
  }

  public Optional<Outcome.Failed> failure() {
    return measurements.stream().findFirst().flatMap(Measurement::failure);
  }

  public Result withTiming(UnaryOperator<Measurement> change) {
    return new Result(
        Lists.asList(
            change.apply(measurements.get(0)),
            measurements.stream().skip(1).toArray(Measurement[]::new)),
        singleThreaded,
        outputs);
  }

  @Override
  public void close() {
    outputs.forEach(Output::close);
  }
}
