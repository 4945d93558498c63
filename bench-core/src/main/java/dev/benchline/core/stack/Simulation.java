package dev.benchline.core.stack;

import java.util.Map;

/** What one call of a benchmark does on a simulated processor. */
public record Simulation(Map<Event, Stacks> events) {
  /** What is counted. */
  public enum Event {
    INSTRUCTIONS,
    /** Of the first level's data cache. */
    CACHE_MISSES,
    /** Of the last level. */
    MEMORY_ACCESSES,
    BRANCH_MISSES,
    /** Of the innermost function of each stack. */
    CALLS
  }

  public Stacks of(Event event) {
    return events.getOrDefault(event, Stacks.NONE);
  }

  /** The usual estimate of KCachegrind. */
  public Stacks cycles() {
    return of(Event.INSTRUCTIONS)
        .plus(of(Event.CACHE_MISSES).times(10))
        .plus(of(Event.BRANCH_MISSES).times(10))
        .plus(of(Event.MEMORY_ACCESSES).times(100));
  }
}
