package dev.benchline.runner.benchmark;

import dev.benchline.runner.backend.Command;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Where an instance runs.
 *
 * @param watched true for a side that runs alone to be checked. Its threads are counted and its
 *     output is kept, which disturbs its time
 */
public record Placement(OptionalLong processor, boolean watched) {
  public static final Placement ANYWHERE = new Placement(OptionalLong.empty(), false);
  public static final Placement WATCHED = new Placement(OptionalLong.empty(), true);

  private static final int PAGE_BYTES = 4096;

  /**
   * Gives a process an environment of a random size. The size moves its stack and its heap, which
   * can change its speed (Mytkowicz et al., "Producing Wrong Data Without Doing Anything Obviously
   * Wrong!", 2009). If two sides differed in it for good, pairs would confirm that as a change.
   */
  public static Command padded(Command command) {
    return command.with(
        Map.of("BENCHLINE_PADDING", "x".repeat(ThreadLocalRandom.current().nextInt(PAGE_BYTES))));
  }
}
