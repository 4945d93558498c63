package dev.benchline.core;

import java.time.Duration;

/**
 * Hears what a long job is doing. Methods may be called from several threads, and between timed
 * calls, so they must be cheap.
 */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** A phase of {@code steps} steps begins. */
  default void begin(String phase, int steps) {}

  /** The step in hand, with its median so far in nanoseconds, or NaN if it has none. */
  default void working(String step, double interimNanos) {}

  /**
   * As {@link #working}, for a step that has so far taken {@code ratio} times its base's time, over
   * so many pairs.
   */
  @Internal
  default void estimated(String step, double ratio, int pairs) {
    working(step, Double.NaN);
  }

  /** The phase needs about this much longer, as far as the job can tell. */
  @Internal
  default void remaining(Duration time) {}

  /**
   * Told every few seconds while a job runs, from another thread.
   *
   * @param awaited the process or lock that the job has waited for so long; empty if it is at work
   *     itself
   */
  @Internal
  default void waiting(String awaited, Duration time) {}

  /** A step is over; {@code outcome} says how it went, and {@code nanos} is its time or NaN. */
  default void finished(String step, String outcome, double nanos) {}

  /** The phase is over. */
  default void end() {}

  /** Something that the user should hear at once, such as the reason for a wait. */
  default void note(String message) {}

  /** A command that is run or sent, for those who asked for detail. */
  default void detail(String message) {}
}
