package dev.benchline.runner;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Outcome;

/** One benchmark cannot be measured. It becomes that benchmark's result, and the rest goes on. */
public final class BenchmarkFailure extends Exception {
  private final Outcome.Cause kind;

  private final String printed;

  public BenchmarkFailure(Outcome.Cause kind, String message) {
    this(kind, message, message);
  }

  /** Of a command that failed, with what it printed. */
  @Internal
  public BenchmarkFailure(Outcome.Cause kind, String message, String printed) {
    super(message.strip());
    this.kind = kind;
    this.printed = printed;
  }

  public Outcome.Failed outcome() {
    return new Outcome.Failed(kind, String.valueOf(getMessage()));
  }

  /** The same failure, told from further out. */
  public BenchmarkFailure within(String context) {
    return new BenchmarkFailure(kind, context + ": " + getMessage());
  }

  /**
   * What a command that failed printed, without the line that names it, as a failure of another
   * kind.
   */
  @Internal
  public BenchmarkFailure asPrinted(Outcome.Cause otherKind) {
    return new BenchmarkFailure(otherKind, printed);
  }
}
