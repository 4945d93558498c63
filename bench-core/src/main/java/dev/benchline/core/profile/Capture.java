package dev.benchline.core.profile;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import dev.benchline.core.BenchlineException;
import java.util.List;
import java.util.SortedMap;

/** All that a user names as one side: one profile, or one for each rank of a cluster. */
public record Capture(String name, SortedMap<Integer, Capture.Rank> ranks, List<String> warnings) {
  /** The key of a lone profile that does not say which rank it is. */
  public static final int NO_RANK = -1;

  /** A profile that is read only when it is asked for, since a cluster's do not fit in memory. */
  public interface Rank {
    Profile profile();

    default Outline outline() {
      return profile().outline();
    }
  }

  public Capture {
    checkArgument(!ranks.isEmpty(), "a capture needs a profile");
    ranks = ImmutableSortedMap.copyOfSorted(ranks);
    warnings = List.copyOf(warnings);
  }

  public static Capture of(String name, Profile profile) {
    return new Capture(
        name,
        ImmutableSortedMap.<Integer, Rank>of(profile.rank().orElse(NO_RANK), () -> profile),
        List.of());
  }

  public boolean isCluster() {
    return ranks.size() > 1;
  }

  /** The rank, or else an error that lists those that exist. */
  public Rank rank(int number) {
    Rank rank = ranks.get(number);
    if (rank == null) {
      throw new BenchlineException(
          name
              + " has no rank "
              + number
              + "; "
              + (ranks.containsKey(NO_RANK)
                  ? "it names no ranks"
                  : "its ranks are " + NumberRanges.listed(ranks.keySet())));
    }
    return rank;
  }
}
