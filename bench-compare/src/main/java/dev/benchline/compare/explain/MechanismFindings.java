package dev.benchline.compare.explain;

import dev.benchline.core.Words;
import dev.benchline.core.stack.Simulation;
import dev.benchline.core.stack.Simulation.Event;
import java.util.Locale;
import java.util.Optional;

/**
 * Tells what the processor does more of in a hot spot, from the counts of one simulated call on
 * each side.
 */
final class MechanismFindings {
  /**
   * The rough cost of each event on a current processor. They only rule out what is far too small
   * to matter.
   */
  private static final double CACHE_MISS_NANOS = 1.5;

  private static final double MEMORY_ACCESS_NANOS = 20;
  private static final double BRANCH_MISS_NANOS = 5;

  /** A miss that no other overlaps, or that also misses the TLB, costs this many times as much. */
  private static final double WAITING_MISS = 10;

  /**
   * More instructions explain a slowdown if their ratio is the time's ratio to this power. At half
   * the power they explain part of it.
   */
  private static final double WORK_POWER = 0.7;

  private static final double NOTABLE_COST = 0.15;
  private static final double NOTABLE_RATIO = 1.5;
  private static final double SAME_WORK = 0.05;

  private final HotSpot spot;
  private final Simulation base;
  private final Simulation head;
  private final double baseNanos;
  private final double headNanos;

  MechanismFindings(TimeBreakdown time, HotSpot spot) {
    this.spot = spot;
    this.base = TimeBreakdown.simulate(time.base().probe(), time.base().nanos().total());
    this.head = TimeBreakdown.simulate(time.head().probe(), time.head().nanos().total());
    this.baseNanos = time.base().nanos().sum(spot::owns);
    this.headNanos = time.head().nanos().sum(spot::owns);
  }

  /** Empty if no count has risen enough to account for the time. */
  Optional<Finding> find() {
    double cacheNanos =
        CACHE_MISS_NANOS * excess(Event.CACHE_MISSES)
            + MEMORY_ACCESS_NANOS * excess(Event.MEMORY_ACCESSES);
    double branchNanos = BRANCH_MISS_NANOS * excess(Event.BRANCH_MISSES);
    if (!hasWorkRisenBy(WORK_POWER)
        && Math.max(WAITING_MISS * cacheNanos, branchNanos)
            >= NOTABLE_COST * (headNanos - baseNanos)) {
      return Optional.of(
          branchNanos > cacheNanos
              ? misses(Evidence.Kind.BRANCH, Event.BRANCH_MISSES, "mispredicted branches")
              : excess(Event.CACHE_MISSES) > 0
                  ? misses(Evidence.Kind.CACHE, Event.CACHE_MISSES, "cache misses")
                  : misses(Evidence.Kind.CACHE, Event.MEMORY_ACCESSES, "misses of the last cache"));
    }
    return hasWorkRisenBy(WORK_POWER / 2)
        ? Optional.of(
            finding(
                Evidence.Kind.WORK,
                "It does " + work() + " (instructions: " + change(Event.INSTRUCTIONS) + ")."))
        : Optional.empty();
  }

  /** A function that the base lacks has more work if it has any. */
  private boolean hasWorkRisenBy(double power) {
    return count(base, Event.INSTRUCTIONS) < 1
        ? count(head, Event.INSTRUCTIONS) >= 1
        : baseNanos > 0
            && ratio(Event.INSTRUCTIONS) >= Math.max(1.01, Math.pow(headNanos / baseNanos, power));
  }

  /** The events beyond those that come with more work; 0 unless they have risen notably. */
  private double excess(Event event) {
    double expected = count(base, event) * Math.max(1, ratio(Event.INSTRUCTIONS));
    return count(head, event) > NOTABLE_RATIO * expected ? count(head, event) - expected : 0;
  }

  private double count(Simulation side, Event event) {
    return Math.max(0, side.of(event).sum(spot::owns));
  }

  private double ratio(Event event) {
    return count(head, event) / Math.max(1, count(base, event));
  }

  private Finding misses(Evidence.Kind kind, Event event, String what) {
    return finding(
        kind,
        "It does "
            + work()
            + ", with "
            + (ratio(event) < 100 ? Words.times(ratio(event)) + " the " : "far more ")
            + what
            + " (simulated: "
            + change(event)
            + ").");
  }

  private String work() {
    double ratio = ratio(Event.INSTRUCTIONS);
    if (count(base, Event.INSTRUCTIONS) < 1) {
      return "work that the base does not";
    }
    return ratio >= 2
        ? Words.times(ratio) + " the work"
        : Math.abs(ratio - 1) < SAME_WORK && !hasWorkRisenBy(WORK_POWER / 2)
            ? "the same work"
            : Words.percent(Math.abs(ratio - 1)) + (ratio > 1 ? " more work" : " less work");
  }

  private String change(Event event) {
    return String.format(Locale.ROOT, "%,.0f → %,.0f", count(base, event), count(head, event));
  }

  private Finding finding(Evidence.Kind kind, String text) {
    return new Finding(Finding.Rank.MECHANISM, kind, spot.function(), text).withShare(spot.share());
  }
}
