package dev.benchline.core.pair;

import com.google.common.base.Ticker;
import dev.benchline.core.Executor;
import dev.benchline.core.Internal;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.time.Duration;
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

  /** The first call runs the commands that time themselves, to learn what they measure. */
  @Internal
  List<PairedBenchmark> benchmarks();

  /** For all that is recorded of them. */
  @Internal
  Redaction redaction();

  /** The series that a recorded one stands for. They differ where a name holds a secret. */
  @Internal
  default Series unmasked(Series recorded) {
    return benchmarks().stream()
        .map(benchmark -> benchmark.series().withMetric(recorded.metric()))
        .filter(series -> redaction().of(series).equals(recorded))
        .findFirst()
        .orElse(recorded);
  }

  /** Kills whatever is being measured, from any thread. Nothing can be run afterwards. */
  void abort();

  /** The clock of budgets. It stands still while the sides wait for another job. */
  @Internal
  Ticker ticker();

  /**
   * Once the budget has passed, whatever runs is killed, and its caller gets {@link
   * dev.benchline.core.Cancelled}. Closing the alarm makes the sides usable again.
   */
  @Internal
  Executor.Alarm stopAfter(Duration budget);

  /** Empty where the sides are not built, and so cannot be built otherwise. */
  @Internal
  Optional<Experiment> experiment(Series series);

  /**
   * True if the project's own builds made different native code for this timing, and nothing says
   * that its layout was meant to change.
   */
  @Internal
  default boolean mayDifferByLayout(Series series) {
    return false;
  }

  /**
   * The builds that give this timing, made again with their code aligned. Empty if they turn out to
   * differ in their flags, compilers or link order.
   *
   * @throws dev.benchline.core.BenchlineException if they cannot be made so, with the reason
   */
  @Internal
  default Optional<Sides> aligned(Series series) {
    return Optional.empty();
  }
}
