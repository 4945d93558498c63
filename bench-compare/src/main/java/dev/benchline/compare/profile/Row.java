package dev.benchline.compare.profile;

import dev.benchline.core.profile.Times;
import java.util.OptionalDouble;

/** One key on both sides. A ratio is new over base, so that above 1 is slower. */
public record Row(RowKey key, Times base, Times head) {
  public boolean isAdded() {
    return base.calls() == 0;
  }

  public boolean isRemoved() {
    return head.calls() == 0;
  }

  public long deltaNanos() {
    return head.total() - base.total();
  }

  /** Empty if a side lacks the key, or the base took no time. */
  public OptionalDouble ratio() {
    return isRemoved() || base.total() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of((double) head.total() / (double) base.total());
  }

  public OptionalDouble meanRatio() {
    return ratio().stream()
        .map(ratio -> ratio * (double) base.calls() / (double) head.calls())
        .findAny();
  }
}
