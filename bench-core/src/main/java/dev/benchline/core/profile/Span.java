package dev.benchline.core.profile;

import dev.benchline.core.Internal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * An interval on one thread, in nanoseconds.
 *
 * @param correlation what a kernel shares with the call that launched it
 */
@Internal
public record Span<T>(T what, long start, long nanos, long correlation) {
  public static final long UNCORRELATED = -1;

  public long end() {
    return start + nanos;
  }

  /**
   * Gives each span of one thread with its self time: the time during which it is the open span
   * that started last. Of two that start together the longer is the outer, then the earlier listed.
   */
  public static <T> void withSelfTimes(List<Span<T>> thread, ObjLongConsumer<Span<T>> action) {
    List<Span<T>> spans = new ArrayList<>(thread);
    spans.sort(
        (one, other) ->
            one.start != other.start
                ? Long.compare(one.start, other.start)
                : Long.compare(other.nanos, one.nanos));
    long[] self = new long[spans.size()];
    Deque<Integer> open = new ArrayDeque<>();
    long now = Long.MIN_VALUE;
    for (int next = 0; next <= spans.size(); next++) {
      long nextStart = next < spans.size() ? spans.get(next).start : Long.MAX_VALUE;
      while (!open.isEmpty() && now < nextStart) {
        int inner = open.element();
        long end = spans.get(inner).end();
        long until = Math.max(now, Math.min(end, nextStart));
        self[inner] += until - now;
        now = until;
        if (end <= nextStart) {
          open.pop();
        }
      }
      now = nextStart;
      open.push(next);
    }
    for (int i = 0; i < self.length; i++) {
      action.accept(spans.get(i), self[i]);
    }
  }
}
