package dev.benchline.runner.server;

import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Once;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * How to start a server.
 *
 * @param timeout for all the calls of one dataset
 * @param profiling true if the server logs, and so may print far more
 * @param signatures what this program's servers have said of each entry point
 */
public record Launch(
    Command command,
    Dialect dialect,
    Duration timeout,
    boolean profiling,
    Once<String, Signature> signatures) {
  /** Starting, which may compile kernels, and loading are not held to a short time-out. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  public Launch(Command command, Dialect dialect, Duration timeout, boolean profiling) {
    this(command, dialect, timeout, profiling, new Once<>());
  }

  Allowance forCalls() {
    return new Allowance(timeout, "this dataset's calls");
  }

  Allowance forSetUp(String purpose) {
    return new Allowance(timeout.plus(GRACE), purpose);
  }

  /** For a reference, which is slower than the build that the time-out was chosen for. */
  public Launch unhurried() {
    return new Launch(command, dialect, timeout.plus(GRACE), profiling);
  }

  public Launch with(UnaryOperator<Command> change) {
    return new Launch(change.apply(command), dialect, timeout, profiling, signatures);
  }
}
