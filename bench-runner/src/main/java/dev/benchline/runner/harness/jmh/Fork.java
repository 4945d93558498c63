package dev.benchline.runner.harness.jmh;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.JsonFields;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.Round;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** The JVM of one round, which runs {@code JmhFork}. */
record Fork(Command command, Round round) {
  /**
   * @param nanos of one operation
   * @param bytes that all threads allocated; NaN if the JVM cannot tell
   * @param wallNanos of the whole iteration, with its set-up
   * @param isParallel whether more than one of the program's threads worked
   */
  record Iteration(
      double nanos,
      double operations,
      double bytes,
      double wallNanos,
      double compilingNanos,
      double collectingNanos,
      double grownBytes,
      boolean isParallel) {
    /**
     * JMH and an iteration's set-up allocate too. Shared among fewer operations, that would make
     * slower code seem to allocate more, so a shorter iteration is subtracted.
     */
    OptionalDouble bytesPerOperation(Iteration shorter) {
      double each =
          2 * shorter.operations <= operations
              ? (bytes - shorter.bytes) / (operations - shorter.operations)
              : bytes / operations;
      return Double.isFinite(each)
          ? OptionalDouble.of(Math.max(0, Math.rint(each)))
          : OptionalDouble.empty();
    }
  }

  void start() throws BenchmarkFailure {
    ask("start");
  }

  /** Moves the benchmark's thread to the round's processor, if it has one. */
  void pin() throws BenchmarkFailure {
    if (round.processor().isPresent()) {
      ask("pin", Long.toString(round.processor().getAsLong()));
    }
  }

  @CanIgnoreReturnValue
  Iteration iterate(long millis) throws BenchmarkFailure {
    JsonFields answer = ask("iterate", Long.toString(Duration.ofMillis(millis).toNanos()));
    JsonFields usage = answer.object("usage");
    return new Iteration(
        answer.number("nanos"),
        answer.number("operations"),
        answer.has("bytes") ? answer.number("bytes") : Double.NaN,
        usage.number("wallNanos"),
        usage.number("compilingMillis") * 1e6,
        usage.number("collectingMillis") * 1e6,
        usage.number("grownBytes"),
        usage.flag("parallel", true));
  }

  /** An iteration of its warm-up. */
  @CanIgnoreReturnValue
  Iteration iterate(long millis, SteadyState rule) throws BenchmarkFailure {
    Iteration one = iterate(millis);
    rule.add(
        new SteadyState.Iteration(
            one.nanos, Math.max(millis * 1e6, one.nanos), one.compilingNanos, one.grownBytes));
    return one;
  }

  /** Gives its iterations, which end when the rule says so. */
  @CanIgnoreReturnValue
  List<Iteration> warmUp(SteadyState rule, long millis) throws BenchmarkFailure {
    List<Iteration> all = new ArrayList<>();
    while (!rule.isOver()) {
      all.add(iterate(millis, rule));
    }
    return all;
  }

  JsonFields profile(Duration time) throws BenchmarkFailure {
    return ask("profile", Long.toString(time.toNanos()));
  }

  /** Fails if the benchmark's tear-down does. */
  void finish() throws BenchmarkFailure {
    ask("finish");
  }

  @CanIgnoreReturnValue
  private JsonFields ask(String... words) throws BenchmarkFailure {
    return JmhProgram.answerIn(round.ask(command, List.of(words)));
  }
}
