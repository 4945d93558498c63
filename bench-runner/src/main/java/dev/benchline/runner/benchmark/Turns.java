package dev.benchline.runner.benchmark;

import java.time.Duration;
import java.time.temporal.ChronoUnit;

/**
 * How often an instance is sampled for one pair.
 *
 * @param warmUps the samples that come first and do not count, in a run too
 * @param enough once both sides together have taken this long, no further turn begins
 */
public record Turns(int warmUps, int count, Duration enough) {
  public static final Turns ONE = of(0, 1);

  public static Turns of(int warmUps, int count) {
    return new Turns(warmUps, count, ChronoUnit.FOREVER.getDuration());
  }
}
