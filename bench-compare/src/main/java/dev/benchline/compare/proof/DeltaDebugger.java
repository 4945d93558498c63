package dev.benchline.compare.proof;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import dev.benchline.core.pair.Delta;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds a small set of deltas that has some property, which all the deltas together have. It tries
 * the likeliest first, then halves, and where halving fails it goes on as delta debugging does
 * (Zeller and Hildebrandt, "Simplifying and Isolating Failure-Inducing Input", 2002).
 */
final class DeltaDebugger {
  private static final int MOST_TIED = 6;

  private final List<Delta> deltas;
  private final Function<Set<Delta>, Recovery> trial;
  private final Map<Set<Delta>, Recovery> known = new HashMap<>();

  /** The smallest set so far that gives all back. */
  private Set<Delta> enough;

  private int suspected;

  /** The likeliest deltas come first. */
  DeltaDebugger(List<Delta> deltas, Function<Set<Delta>, Recovery> trial) {
    this.deltas = deltas;
    this.trial = trial;
    this.enough = ImmutableSet.copyOf(deltas);
    this.suspected = deltas.size();
    known.put(enough, Recovery.ALL);
    known.put(Set.of(), Recovery.NONE);
  }

  Set<Delta> smallest(List<Set<Delta>> guesses) {
    for (Set<Delta> guess : guesses) {
      if (test(guess) == Recovery.ALL) {
        break;
      }
    }
    if (!halve(units())) {
      reduce(Dependencies.groups(units()));
      reduce(units());
      dropPairs();
    }
    return enough;
  }

  /** The deltas that no trial has cleared. */
  List<Delta> left() {
    return enough.stream()
        .filter(
            delta ->
                known.entrySet().stream()
                    .noneMatch(
                        tried ->
                            tried.getValue() == Recovery.NONE && tried.getKey().contains(delta)))
        .toList();
  }

  /** How many deltas the search is looking at. */
  int suspected() {
    return Math.min(suspected, enough.size());
  }

  /** Whether the set may be as large as it is only because smaller ones could not be tried. */
  boolean isHeldTogether() {
    return units().size() < enough.size()
        || known.entrySet().stream()
            .anyMatch(
                tried ->
                    tried.getValue() == Recovery.UNKNOWN && enough.containsAll(tried.getKey()));
  }

  private List<Set<Delta>> units() {
    return Dependencies.units(deltas.stream().filter(enough::contains).toList());
  }

  private Recovery test(Set<Delta> set) {
    Recovery found = known.get(set);
    if (found == null) {
      found = trial.apply(set);
      known.put(set, found);
    }
    if (found == Recovery.ALL && set.size() < enough.size()) {
      enough = set;
    }
    return found;
  }

  /**
   * Takes one unit to be the cause, so that a half that gives nothing back leaves the other. True
   * if that held.
   */
  private boolean halve(List<Set<Delta>> units) {
    List<Set<Delta>> suspects = units;
    while (suspects.size() > 1) {
      suspected = union(suspects).size();
      List<Set<Delta>> groups = Dependencies.groups(suspects);
      Set<Delta> half = union(firstHalf(groups.size() > 1 ? groups : suspects));
      Recovery found = test(half);
      if (found != Recovery.ALL && found != Recovery.NONE) {
        break;
      }
      suspects =
          suspects.stream()
              .filter(unit -> half.containsAll(unit) == (found == Recovery.ALL))
              .toList();
    }
    boolean held = suspects.size() == 1 && test(suspects.get(0)) == Recovery.ALL;
    suspected = enough.size();
    return held;
  }

  private static List<Set<Delta>> firstHalf(List<Set<Delta>> sets) {
    return sets.subList(0, sets.size() / 2);
  }

  private void reduce(List<Set<Delta>> start) {
    List<Set<Delta>> sets = start;
    int pieces = 2;
    while (sets.size() > 1) {
      List<List<Set<Delta>>> cut =
          Lists.partition(sets, IntMath.divide(sets.size(), pieces, RoundingMode.CEILING));
      Set<Delta> all = union(sets);
      Optional<Set<Delta>> piece =
          cut.stream()
              .map(DeltaDebugger::union)
              .filter(set -> test(set) == Recovery.ALL)
              .findFirst();
      Optional<Set<Delta>> smaller =
          piece.or(
              () ->
                  Lists.reverse(cut).stream()
                      .<Set<Delta>>map(one -> Sets.difference(all, union(one)).immutableCopy())
                      .filter(set -> test(set) == Recovery.ALL)
                      .findFirst());
      if (smaller.isPresent()) {
        sets = sets.stream().filter(smaller.get()::containsAll).toList();
        pieces = piece.isPresent() ? 2 : Math.max(2, cut.size() - 1);
      } else if (cut.size() == sets.size()) {
        return;
      } else {
        pieces *= 2;
      }
    }
  }

  /** Two harmless units that need each other can go only at once. */
  private void dropPairs() {
    Set<Delta> all = enough;
    List<Set<Delta>> tied =
        units().stream()
            .filter(unit -> known.get(Sets.difference(all, unit)) == Recovery.UNKNOWN)
            .toList();
    if (tied.size() >= 2
        && tied.size() <= MOST_TIED
        && Sets.combinations(ImmutableSet.copyOf(tied), 2).stream()
            .anyMatch(
                pair ->
                    test(Sets.difference(all, union(List.copyOf(pair))).immutableCopy())
                        == Recovery.ALL)) {
      reduce(units());
      dropPairs();
    }
  }

  private static Set<Delta> union(List<Set<Delta>> sets) {
    return ImmutableSet.copyOf(Iterables.concat(sets));
  }
}
