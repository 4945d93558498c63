package dev.benchline.runner.harness;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Internal;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** One side's share of one pair. Its processes are stopped, and its files deleted, when it ends. */
public interface Round {
  /**
   * Runs a process on the pair's processor, and gives a file with its standard output. It fails
   * with the process's output.
   */
  @CanIgnoreReturnValue
  Path run(Command command) throws BenchmarkFailure;

  /**
   * A process that has ended.
   *
   * @param output a file with its standard output
   * @param nanos its wall time; NaN if it failed
   * @param cpuNanos the same for its CPU time
   */
  @Internal
  record Ended(Path output, double nanos, double cpuNanos, Optional<BenchmarkFailure> failure) {
    /** Itself, unless it failed. */
    @CanIgnoreReturnValue
    public Ended succeeded() throws BenchmarkFailure {
      if (failure.isPresent()) {
        throw failure.get();
      }
      return this;
    }
  }

  /** As {@link #run}, but a failure is a value. */
  @Internal
  Ended attempt(Command command);

  /** The same, with a shorter time limit than the user's. */
  @Internal
  Ended attempt(Command command, Duration within);

  /** A place for a file or folder that a process is to write. */
  Path newPath(String name);

  /** Work that the benchmarks of a shared process need once. */
  interface Shared<T> {
    T get() throws BenchmarkFailure;
  }

  /**
   * What {@code work} gave, or how it failed, the first time that this round was asked for {@code
   * owner}.
   */
  @CanIgnoreReturnValue
  <T> T once(BenchmarkSet owner, Shared<T> work) throws BenchmarkFailure;

  /** True for a round that lists or checks the benchmarks; its times are not kept. */
  boolean isFirst();

  /**
   * Sends one line to the round's server and gives the lines of its answer. The server is started
   * if it is not running.
   */
  @Internal
  @CanIgnoreReturnValue
  List<String> ask(Command server, List<String> words) throws BenchmarkFailure;

  /** The processor that a server should measure on; empty for any. */
  @Internal
  OptionalLong processor();

  /** Records whether the latest sample used several threads or processes. */
  @Internal
  void sawParallelWork(boolean parallel);
}
