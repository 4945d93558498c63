package dev.benchline.core.pass;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Times the passes of a compiler. Passes may nest, and several threads may run them at once; a pass
 * ends on the thread that started it.
 *
 * <pre>{@code
 * try (PassStatistics.Scope scope = statistics.open("fusion")) {
 *   fuse(graph);
 * }
 * System.err.print(statistics.summary().text());
 * }</pre>
 *
 * Misuse is an {@link IllegalStateException} that names the open pass.
 */
public interface PassStatistics {
  static PassStatistics recording() {
    return recording(System::nanoTime);
  }

  /** The clock gives nanoseconds, and never goes back. */
  static PassStatistics recording(LongSupplier clock) {
    return new RecordingStatistics(clock);
  }

  /** Records nothing, checks nothing and allocates nothing. */
  static PassStatistics none() {
    return NoOpStatistics.INSTANCE;
  }

  void start(String pass);

  /** Ends this thread's innermost pass, which must be the one named. */
  void end(String pass);

  /** Starts a pass that ends when the scope is closed, however its block is left. */
  Scope open(String pass);

  /** Runs a pass, and records the run as failed if it throws. */
  @CanIgnoreReturnValue
  default <T extends @Nullable Object> T time(String pass, Supplier<T> work) {
    try (Scope scope = open(pass)) {
      try {
        return work.get();
      } catch (RuntimeException | Error e) {
        scope.fail();
        throw e;
      }
    }
  }

  /** How many runs have ended. */
  long runCount();

  /** All runs so far; it resets nothing. No pass may be open, on any thread. */
  Summary summary();

  /** One run of a pass. */
  interface Scope extends AutoCloseable {
    /** Marks the run as failed. */
    void fail();

    /** Does nothing the second time. */
    @Override
    void close();
  }

  /**
   * The runs, merged by name.
   *
   * @param passes by total time, most first, and then by name
   * @param failures how many runs of a pass failed, for those that had any
   */
  record Summary(List<PassTime> passes, Map<String, Long> failures) {
    public Summary {
      passes =
          ImmutableList.sortedCopyOf(
              Comparator.comparingDouble(PassTime::totalNanos)
                  .reversed()
                  .thenComparing(PassTime::name),
              passes);
      failures = ImmutableSortedMap.copyOf(failures);
    }

    /** The self times, in the form of XLA's summary, which {@code benchline passes time} reads. */
    public String text() {
      return StatisticsSummary.write(new PassLog("", passes, 0, List.of()).passes());
    }
  }
}
