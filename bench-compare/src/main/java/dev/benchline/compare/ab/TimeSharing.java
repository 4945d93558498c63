package dev.benchline.compare.ab;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which timing is measured next. Whichever is nearest its verdict goes first, so that a budget
 * buys as many verdicts as it can.
 */
final class TimeSharing {
  private final List<PendingVerdict> waiting;
  private int putOff;

  TimeSharing(List<PendingVerdict> verdicts) {
    waiting = new ArrayList<>(verdicts);
  }

  List<PendingVerdict> waiting() {
    return waiting;
  }

  /** A timing that has not run yet is taken to need its equal share of what is left. */
  PendingVerdict next(@Nullable Duration left) {
    Duration share = left == null ? Duration.ZERO : left.dividedBy(waiting.size());
    return Collections.min(
        waiting,
        comparing((PendingVerdict pending) -> !pending.hasSampleReady())
            .thenComparing(PendingVerdict::wasPutOff)
            .thenComparing(pending -> pending.isChecked() ? pending.timeLeft() : share)
            .thenComparing(PendingVerdict::series));
  }

  /**
   * Nobody knows what a first run takes. One that would use up the others' time is stopped, and is
   * tried again after them.
   */
  void step(PendingVerdict pending, @Nullable Duration left) {
    long inTurn = waiting.stream().filter(one -> !one.wasPutOff()).count();
    boolean isLimited = left != null && inTurn > 1 && !pending.isChecked() && !pending.wasPutOff();
    pending.step(isLimited ? requireNonNull(left).dividedBy(Math.min(inTurn, 2 + putOff)) : null);
    putOff += isLimited && pending.wasPutOff() ? 1 : 0;
    if (pending.isOver()) {
      waiting.remove(pending);
    }
  }
}
