package dev.benchline.runner.exec;

import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import java.time.Duration;

/** A process that ran to its end, or was killed at its time limit. */
public record Finished(int status, boolean timedOut, Duration limit, String output) {
  public boolean succeeded() {
    return status == 0 && !timedOut;
  }

  /** Completes a sentence that starts with the process's name. */
  public String ending() {
    return timedOut ? "did not finish in " + Exits.seconds(limit) : Exits.describe(status);
  }

  /** Fails unless it succeeded, with how it ended and then its output. */
  public void require(Outcome.Cause cause, String name) throws BenchmarkFailure {
    if (!succeeded()) {
      String message = name + " " + ending() + "\n" + output;
      throw new BenchmarkFailure(
          cause, message, timedOut || Exits.wasKilled(status) ? message : output);
    }
  }

  /** As {@link #require}, for a compiler. Its own errors need no introduction. */
  public void requireCompiled(String moreOutput) throws BenchmarkFailure {
    String said = output + moreOutput;
    if (timedOut) {
      throw new BenchmarkFailure(
          Outcome.Cause.COMPILE, "the compiler " + ending() + "; see --compile-timeout");
    } else if (!succeeded()) {
      throw new BenchmarkFailure(
          Outcome.Cause.COMPILE,
          said.isBlank() || Exits.wasKilled(status)
              ? "the compiler " + ending() + "\n" + said
              : said);
    }
  }
}
