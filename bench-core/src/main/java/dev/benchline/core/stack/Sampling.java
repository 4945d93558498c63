package dev.benchline.core.stack;

/**
 * What sampling a benchmark gave.
 *
 * @param samples how many each stack got
 * @param nanos the time over which they were taken
 * @param readyNanos how long its threads together ran or were ready to run in that time
 * @param callNanos what one call took meanwhile; NaN if not known
 */
public record Sampling(Stacks samples, double nanos, double readyNanos, double callNanos) {
  /** Keeps the lower call time, which noise has disturbed less. */
  public Sampling plus(Sampling other) {
    return new Sampling(
        samples.plus(other.samples),
        nanos + other.nanos,
        readyNanos + other.readyNanos,
        Math.min(callNanos, other.callNanos));
  }

  /** How many processors it kept busy. */
  public double busy() {
    return readyNanos / nanos;
  }
}
