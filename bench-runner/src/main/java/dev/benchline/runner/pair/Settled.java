package dev.benchline.runner.pair;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one side lacks or cannot read, and so has no pairs. */
record Settled(@Nullable Measurement base, @Nullable Measurement head, List<String> selection)
    implements PairedBenchmark {
  @Override
  public Series series() {
    return requireNonNull(head == null ? base : head).series();
  }

  @Override
  public Check check() {
    return new Check(
        Stream.ofNullable(base).toList(), Stream.ofNullable(head).toList(), false, List.of());
  }

  @Override
  public PairedSample nextSample() {
    throw new IllegalStateException("a side is missing");
  }
}
