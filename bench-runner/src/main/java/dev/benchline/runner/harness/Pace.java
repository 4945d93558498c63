package dev.benchline.runner.harness;

import com.google.common.primitives.Longs;
import dev.benchline.core.Internal;

/**
 * How long one sample of a benchmark runs.
 *
 * @param iterations of each loop
 * @param loops how many there are; the fastest is the sample
 * @param iterationNanos roughly what an iteration takes; 0 if that is not known yet
 * @param warmUpNanos how much longer the first call in a process takes, if that matters; else 0
 * @param warmUps how many calls or iterations a process needs to reach the steady state, where the
 *     set counts them
 */
@Internal
public record Pace(
    long iterations, int loops, double iterationNanos, double warmUpNanos, long warmUps) {
  /** How many times the longer of the sides' own loops a loop of the other side may take. */
  private static final int MOST_STRETCH = 4;

  public Pace(long iterations, int loops, double iterationNanos, double warmUpNanos) {
    this(iterations, loops, iterationNanos, warmUpNanos, 0);
  }

  public static Pace of(long iterations, int loops) {
    return new Pace(iterations, loops, 0, 0, 0);
  }

  public double loopNanos() {
    return (double) iterations * iterationNanos;
  }

  public Pace withIterations(long other) {
    return new Pace(other, loops, iterationNanos, warmUpNanos, warmUps);
  }

  public Pace withLoops(int other) {
    return new Pace(iterations, other, iterationNanos, warmUpNanos, warmUps);
  }

  public Pace withIterationNanos(double other) {
    return new Pace(iterations, loops, other, warmUpNanos, warmUps);
  }

  public Pace withWarmUp(double nanos) {
    return new Pace(iterations, loops, iterationNanos, nanos, warmUps);
  }

  public Pace withWarmUps(long count) {
    return new Pace(iterations, loops, iterationNanos, warmUpNanos, count);
  }

  /**
   * What this side does in a pair with the other. The fastest of more loops would be faster, so
   * both get equally many. A side that needs long loops to show all its work gets them, unless they
   * take the other very long.
   */
  public Pace beside(Pace other) {
    double affordable =
        MOST_STRETCH
            * Math.max(loopNanos(), other.loopNanos())
            / Math.max(iterationNanos, other.iterationNanos);
    return new Pace(
        Longs.constrainToRange(
            (long) affordable,
            Math.min(iterations, other.iterations),
            Math.max(iterations, other.iterations)),
        Math.min(loops, other.loops),
        iterationNanos,
        Math.max(warmUpNanos, other.warmUpNanos),
        Math.max(warmUps, other.warmUps));
  }
}
