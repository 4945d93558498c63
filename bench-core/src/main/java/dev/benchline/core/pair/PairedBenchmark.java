package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One timing on both sides. */
@Internal
public interface PairedBenchmark {
  /**
   * What each side gave when run alone.
   *
   * @param base its timing or its failure first, then its other metrics, both exact and noisy;
   *     empty if it lacks the benchmark
   * @param identical true if the same code runs on the same input with the same settings
   * @param difference how what the new side gives differs from what the base does, where no stated
   *     output decides
   */
  record Check(
      List<Measurement> base,
      List<Measurement> head,
      boolean identical,
      List<String> warnings,
      Optional<Difference> difference) {
    public Check(
        List<Measurement> base, List<Measurement> head, boolean identical, List<String> warnings) {
      this(base, head, identical, warnings, Optional.empty());
    }

    public boolean bothRan() {
      return Stream.of(base, head)
          .allMatch(side -> !side.isEmpty() && side.get(0).median().isPresent());
    }
  }

  /** {@code isResult} is false for what a command prints, which fails nothing. */
  record Difference(String text, boolean isResult) {}

  /** A side failed in a pair, although it had passed its check. */
  final class SideFailed extends Exception {
    private final boolean base;
    private final Outcome.Failed outcome;

    public SideFailed(boolean base, Outcome.Failed outcome) {
      super(outcome.message());
      this.base = base;
      this.outcome = outcome;
    }

    public boolean isBase() {
      return base;
    }

    public Outcome.Failed outcome() {
      return outcome;
    }
  }

  Series series();

  /** The command-line words that select this timing alone. */
  List<String> selection();

  /** Runs each side once and checks its result. Called once, before any pair. */
  Check check();

  /** As {@link #check}, but empty if a side takes longer than the limit. It can be tried again. */
  default Optional<Check> checkWithin(Duration limit) {
    return Optional.of(check());
  }

  /**
   * Has the next samples come from this many runs of each side, each alone, in a wholly random
   * order. Each sample says whether it did.
   *
   * @return false if it can only give pairs
   */
  default boolean sampleInRandomOrder(int runs) {
    return false;
  }

  /** Gives up the rest of the random order. */
  default void sampleInPairs() {}

  /** Measures fresh pairs until the rule is done. Called only if both sides passed their check. */
  void sample(StoppingRule<PairedSample> rule) throws SideFailed;

  /** Whether the next sample has been measured already, along with that of another benchmark. */
  default boolean hasSampleReady() {
    return false;
  }

  /** What a reader should know of the pairs so far. */
  default List<String> notes() {
    return List.of();
  }

  /** Says that no further sample will be asked for. */
  default void finish() {}

  /** Whether each figure is the mean of a long loop, which the clock's step does not blur. */
  default boolean averagesLoop() {
    return false;
  }

  /** The least that a call takes on a side that has just timed out; NaN if that is not known. */
  default double timedOutNanos() {
    return Double.NaN;
  }

  /** Empty if a side is missing. */
  default Optional<SideInspector.Both> inspectors() {
    return Optional.empty();
  }
}
