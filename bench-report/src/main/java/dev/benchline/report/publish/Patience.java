package dev.benchline.report.publish;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * How long to wait for a forge.
 *
 * @param timeout for each request
 * @param pause waits, and may say so
 */
public record Patience(Duration timeout, Clock clock, Consumer<Duration> pause) {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

  /** Really waits, and tells of each long wait. */
  public static Patience real(Duration timeout, Consumer<String> messages) {
    return new Patience(
        timeout,
        Clock.systemUTC(),
        pause -> {
          if (pause.toSeconds() > 1) {
            messages.accept("Waiting " + pause.toSeconds() + " s before trying again.");
          }
          Uninterruptibles.sleepUninterruptibly(pause);
        });
  }
}
