package dev.benchline.core;

import com.google.common.base.Ticker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The machine, as the measuring engine sees it: it starts every process, and gives the time and the
 * chance. Tests put a scripted one in its place, with a virtual clock. Thread-safe.
 */
@Internal
public interface Executor {
  /** A task that is waiting for its time. Closing it calls the task off. */
  interface Alarm extends AutoCloseable {
    @Override
    void close();
  }

  Process start(ProcessBuilder process) throws IOException;

  /** Kills a process with all that is below it. What it has printed can still be read. */
  void kill(Process process);

  /** Monotonic time. */
  Ticker ticker();

  /** Runs a short task on another thread, each time that the period has passed. */
  Alarm every(Duration period, Runnable task);

  /** Those that this process may use, which a scheduler or {@code taskset} may have narrowed. */
  List<Long> processors();

  RandomGenerator random();
}
