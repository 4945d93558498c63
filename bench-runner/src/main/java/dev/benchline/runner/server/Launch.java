package dev.benchline.runner.server;

import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Once;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * How to start a server.
 *
 * @param timeout for all the calls of one dataset
 * @param grace how much longer than that starting, which may compile kernels, and loading may take
 * @param profiling true if the server logs, and so may print far more
 * @param signatures what this program's servers have said of each entry point
 */
public record Launch(
    Command command,
    Dialect dialect,
    Duration timeout,
    Duration grace,
    boolean profiling,
    Once<String, Signature> signatures) {

  private static final Duration GRACE = Duration.ofSeconds(30);

  public Launch(Command command, Dialect dialect, Duration timeout, boolean profiling) {
    this(command, dialect, timeout, GRACE, profiling, new Once<>());
  }

  TimeLimit forCalls() {
    return new TimeLimit(timeout, "this dataset's calls");
  }

  TimeLimit forSetUp(String purpose) {
    return new TimeLimit(timeout.plus(grace), purpose);
  }

  /** For a reference, which is slower than the build that the time-out was chosen for. */
  public Launch withLongerTimeout() {
    return new Launch(command, dialect, timeout.plus(GRACE), profiling);
  }

  /** For a server under a tool. */
  public Launch slower(int factor) {
    return new Launch(command, dialect, timeout.multipliedBy(factor), false);
  }

  /** For a server that may well never answer. */
  public Launch withoutGrace() {
    return new Launch(command, dialect, timeout, Duration.ZERO, profiling, signatures);
  }

  public Launch with(UnaryOperator<Command> change) {
    return new Launch(change.apply(command), dialect, timeout, grace, profiling, signatures);
  }
}
