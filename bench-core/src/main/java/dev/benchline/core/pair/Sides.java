package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Optional;

/**
 * Two sides that are built and ready to be measured. Any method here or in a {@link
 * PairedBenchmark} may throw {@link dev.benchline.core.Cancelled}.
 */
public interface Sides {
  /** The base's revision, machine and toolchains, with the figures of its builds. */
  Run base();

  Run head();

  @Internal
  List<PairedBenchmark> benchmarks();

  /** For all that is recorded of them. */
  @Internal
  default Redaction redaction() {
    return new Redaction();
  }

  /** The series that a recorded one stands for. They differ where a name holds a secret. */
  @Internal
  default Series unmasked(Series recorded) {
    Redaction redaction = redaction();
    return benchmarks().stream()
        .map(benchmark -> benchmark.series().withMetric(recorded.metric()))
        .filter(series -> redaction.of(series).equals(recorded))
        .findFirst()
        .orElse(recorded);
  }

  /** Kills whatever is being measured, from any thread. */
  void abort();

  /** True once nothing more can be run on these sides. */
  @Internal
  default boolean isAborted() {
    return false;
  }

  /** Empty where the sides are not built, and so cannot be built otherwise. */
  @Internal
  default Optional<Experiment> experiment(Series series) {
    return Optional.empty();
  }
}
