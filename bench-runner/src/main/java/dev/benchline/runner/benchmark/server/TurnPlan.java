package dev.benchline.runner.benchmark.server;

import com.google.common.primitives.Doubles;

/**
 * The calls that make one turn of a side. A call that follows another process's pays for it: with
 * cold caches, and on a GPU with a switch of contexts.
 *
 * @param dropped the calls at its start that do not count
 * @param kept those whose median is the turn's sample
 * @param turns how many a process of a pair takes
 */
record TurnPlan(int dropped, int kept, int turns) {
  static final TurnPlan ONE_CALL = new TurnPlan(0, 1, 1);

  /** From these lengths on, what a call pays is about 1% of it. */
  private static final double LONG_ON_HOST = 2e6;

  private static final double LONG_ON_DEVICE = 20e6;

  private static final double DROPPED_NANOS = 1e6;
  private static final double KEPT_NANOS = 2e6;

  /** Long calls average over noise by themselves, and more pairs are worth more than more calls. */
  private static final double NANOS_PER_PROCESS = 100e6;

  /** Sides within this factor of each other are treated alike, so that neither is favoured. */
  private static final double ALIKE = 4;

  private static final TurnPlan MOST = new TurnPlan(2, 3, 8);

  /** Beside a slow start, calls are nearly free. */
  private static final TurnPlan MOST_AFTER_A_SLOW_START = new TurnPlan(5, 9, 20);

  /** From what a call takes on this side and on the other, as the host sees it. */
  static TurnPlan of(double ownNanos, double otherNanos, boolean onDevice, boolean slowStart) {
    TurnPlan most = slowStart ? MOST_AFTER_A_SLOW_START : MOST;
    double limit = onDevice ? LONG_ON_DEVICE : LONG_ON_HOST;
    double quicker = Math.min(ownNanos, otherNanos);
    double slower = Math.max(ownNanos, otherNanos);
    double nanos = ownNanos > ALIKE * otherNanos ? ownNanos : quicker;
    int kept = count(KEPT_NANOS / slower, most.kept);
    double turnNanos = slower * (kept + (slower < ALIKE * limit && quicker < limit ? 1 : 0));
    return new TurnPlan(
        nanos < limit ? count(DROPPED_NANOS / nanos, most.dropped) : 0,
        kept,
        count(NANOS_PER_PROCESS / turnNanos, most.turns));
  }

  private static int count(double wanted, int most) {
    return (int) Doubles.constrainToRange(wanted, 1, most);
  }

  int callsPerTurn() {
    return dropped + kept;
  }
}
