package dev.benchline.runner.command;

import dev.benchline.runner.backend.Command;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gives a process an environment of a random size. The size moves its stack and its heap, which can
 * change its speed (Mytkowicz et al., "Producing Wrong Data Without Doing Anything Obviously
 * Wrong!", 2009). If two sides differed in it for good, pairs would confirm that as a change.
 */
public final class Padding {
  private static final int PAGE_BYTES = 4096;

  private Padding() {}

  public static Command of(Command command) {
    return command.with(
        Map.of("BENCHLINE_PADDING", "x".repeat(ThreadLocalRandom.current().nextInt(PAGE_BYTES))));
  }
}
