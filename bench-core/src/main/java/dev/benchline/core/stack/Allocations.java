package dev.benchline.core.stack;

import dev.benchline.core.Internal;
import java.util.function.UnaryOperator;

/**
 * What one call of a benchmark allocates and copies, by call stack. Large counts are estimated from
 * a sample.
 */
@Internal
public record Allocations(Tally allocated, Tally copied) {
  /** How often, and how many bytes in all. */
  public record Tally(Stacks counts, Stacks bytes) {
    public static final Tally NONE = new Tally(Stacks.NONE, Stacks.NONE);

    Tally map(UnaryOperator<Stacks> change) {
      return new Tally(change.apply(counts), change.apply(bytes));
    }

    Tally plus(Tally other) {
      return new Tally(counts.plus(other.counts), bytes.plus(other.bytes));
    }
  }

  public Allocations map(UnaryOperator<Stacks> change) {
    return new Allocations(allocated.map(change), copied.map(change));
  }

  public Allocations minus(Allocations other) {
    Allocations negative = other.map(stacks -> stacks.times(-1));
    return new Allocations(allocated.plus(negative.allocated), copied.plus(negative.copied));
  }
}
