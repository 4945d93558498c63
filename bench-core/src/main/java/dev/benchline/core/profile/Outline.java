package dev.benchline.core.profile;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import java.util.Set;
import java.util.SortedMap;

/**
 * A summary of one rank's profile, which is enough to choose between ranks.
 *
 * @param views those that have events
 * @param loads by step; a capture without steps has one, under {@link Profile#NO_STEP}
 * @param cutShort true if the loads may be too low
 */
public record Outline(Set<View> views, SortedMap<Integer, Outline.Load> loads, boolean cutShort) {
  public Outline {
    views = Sets.immutableEnumSet(views);
    loads = ImmutableSortedMap.copyOfSorted(loads);
  }

  /**
   * How long the device computed in a step, excluding communication, and how long it had no work.
   */
  public record Load(long computeNanos, long idleNanos) {
    /** The time that a view accounts for: a device is idle while it waits for the host. */
    public long nanos(View view) {
      return view == View.DEVICE ? computeNanos : idleNanos;
    }
  }
}
