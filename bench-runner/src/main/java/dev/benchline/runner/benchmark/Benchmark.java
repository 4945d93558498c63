package dev.benchline.runner.benchmark;

import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Variant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Something that is built on one side and ready to run. Its processes give one timing, or several.
 */
public interface Benchmark {
  /** The same on every side and under every variant. */
  List<String> id();

  /** The name by which a shard or a trial selects it. */
  String selector();

  /** What progress calls it. */
  default String label() {
    return String.join(" ", id()).strip();
  }

  /** Whether it belongs to the program, command, harness or set of benchmarks of this name. */
  boolean isPartOf(String name);

  /** Whether one timing belongs to a part, such as a file, that can fail without the others. */
  default boolean isInPart(Series timing, String name) {
    return false;
  }

  /** Its timings. A command that times itself runs once to tell. */
  List<Series> timings();

  /** If it only stands for something that cannot be built or listed, the name of that. */
  default Optional<String> brokenPart() {
    return Optional.empty();
  }

  /** The command-line words that select one timing. */
  List<String> selection(Series timing);

  /**
   * Starts nothing yet.
   *
   * @param partner the other side of a pair, with which it agrees on equal conditions; else itself
   */
  Instance open(Placement placement, Benchmark partner);

  /** True if no difference in speed is possible. It may become true once both have run. */
  default boolean runsTheSameAs(Benchmark other) {
    return false;
  }

  /** True if its side's revision lacks it, so that a failure there is no fault. */
  default boolean isNew() {
    return false;
  }

  /** What a reader should know of the pairs with {@code base}, once both have run. */
  default List<String> warningsBeside(Benchmark base) {
    return List.of();
  }

  /** What a reader should know of the samples so far. */
  default List<String> notes() {
    return List.of();
  }

  /** Whether an instance is one process for all its samples, which share that process's luck. */
  default boolean keepsItsProcess() {
    return false;
  }

  /** Whether {@link Instance#start} takes so long that the sides should do it at once. */
  default boolean isSlowToStart() {
    return false;
  }

  /** How many of its instances may wait for their turns together. */
  default int processesAtOnce() {
    return 2;
  }

  /** Whether each figure is the mean of a long loop, which the clock's step does not blur. */
  default boolean averagesLoop() {
    return false;
  }

  /** The least that a call took if it has just timed out; NaN if that is not known. */
  default double timedOutNanos() {
    return Double.NaN;
  }

  /** Looks inside it once the timing is over. Its errors start with {@code side}. */
  default Optional<SideInspector> inspector(Series timing, String side) {
    return Optional.empty();
  }

  /** Profiles one call, where its backend can. Gives the timing with that profile, or a failure. */
  default Measurement profiled(Measurement timing, Consumer<Attachment> attachments) {
    return timing;
  }

  /** The variant as its compiler gets it. */
  Variant variant();

  /** Whose passes can be switched off in it. */
  default CompilerDriver.Optimiser optimiser() {
    return CompilerDriver.Optimiser.C_COMPILER;
  }
}
