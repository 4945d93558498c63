package dev.benchline.compare.proof;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import dev.benchline.core.pair.Delta;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Delta debugging (Zeller and Hildebrandt, "Simplifying and Isolating Failure-Inducing Input",
 * 2002), which assumes nothing of the trials that fail.
 *
 * @param enough gives the smallest set that {@code test} has found enough so far
 */
record SetReducer(Supplier<List<Delta>> enough, Function<Set<Delta>, Recovery> test) {
  private static final int MOST_TIED = 6;

  static void reduce(Supplier<List<Delta>> enough, Function<Set<Delta>, Recovery> test) {
    SetReducer reducer = new SetReducer(enough, test);
    do {
      reducer.dropPieces();
    } while (reducer.dropAPair());
  }

  private void dropPieces() {
    int pieces = 2;
    for (List<Delta> all = enough.get(); all.size() > 1; all = enough.get()) {
      List<Delta> whole = all;
      List<List<Delta>> cut =
          Lists.partition(all, IntMath.divide(all.size(), pieces, RoundingMode.CEILING));
      if (cut.stream().anyMatch(piece -> shrinksTo(Set.copyOf(piece)))) {
        pieces = 2;
      } else if (Lists.reverse(cut).stream().anyMatch(piece -> shrinksTo(without(whole, piece)))) {
        pieces = Math.max(2, cut.size() - 1);
      } else if (cut.size() == all.size()) {
        return;
      } else {
        pieces *= 2;
      }
    }
  }

  /** Two harmless deltas that need each other can go only at once. */
  private boolean dropAPair() {
    List<Delta> all = enough.get();
    Set<Delta> tied =
        all.stream()
            .filter(delta -> test.apply(without(all, List.of(delta))) == Recovery.UNKNOWN)
            .collect(ImmutableSet.toImmutableSet());
    return tied.size() >= 2
        && tied.size() <= MOST_TIED
        && Sets.combinations(tied, 2).stream().anyMatch(pair -> shrinksTo(without(all, pair)));
  }

  private boolean shrinksTo(Set<Delta> deltas) {
    int size = enough.get().size();
    return test.apply(deltas) == Recovery.ALL && enough.get().size() < size;
  }

  private static Set<Delta> without(List<Delta> all, Collection<Delta> some) {
    return Sets.difference(Set.copyOf(all), Set.copyOf(some)).immutableCopy();
  }
}
