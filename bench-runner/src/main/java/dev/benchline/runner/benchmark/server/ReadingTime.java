package dev.benchline.runner.benchmark.server;

import dev.benchline.core.result.Samples;
import dev.benchline.runner.server.Session;
import java.util.Optional;

/**
 * The least time in which a call can read its input. One that is quicker has had its work removed,
 * or remembers its answer.
 */
record ReadingTime(long bytes, double bytesPerNano) {
  /** Above what any core reads from its first-level cache. */
  private static final double PER_CORE = 512;

  /** Above what any GPU reads from its second-level cache. */
  private static final double PER_DEVICE = 20_000;

  public static ReadingTime of(Session session, int processors, boolean onDevice) {
    return new ReadingTime(session.inputBytes(), onDevice ? PER_DEVICE : PER_CORE * processors);
  }

  public double nanos() {
    return bytes / bytesPerNano;
  }

  public Optional<String> doubt(Samples calls) {
    return calls.median() + calls.tickNanos() < nanos()
        ? Optional.of("too short to have read its input")
        : Optional.empty();
  }
}
