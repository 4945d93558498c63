package dev.benchline.compare.proof;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import dev.benchline.core.pair.Part;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds a small set of parts that has some property, which all the parts together have. It tries
 * the likeliest first, then halves, and where halving fails it goes on as delta debugging does
 * (Zeller and Hildebrandt, "Simplifying and Isolating Failure-Inducing Input", 2002).
 */
final class DeltaDebugger {
  private static final int MOST_TIED = 6;

  private final List<Part> parts;
  private final Function<Set<Part>, Recovery> trial;
  private final Map<Set<Part>, Recovery> known = new HashMap<>();

  /** The smallest set so far that gives all back. */
  private Set<Part> enough;

  private int suspected;

  /** The likeliest parts come first. */
  DeltaDebugger(List<Part> parts, Function<Set<Part>, Recovery> trial) {
    this.parts = parts;
    this.trial = trial;
    this.enough = ImmutableSet.copyOf(parts);
    this.suspected = parts.size();
    known.put(enough, Recovery.ALL);
    known.put(Set.of(), Recovery.NONE);
  }

  Set<Part> smallest(List<Set<Part>> guesses) {
    for (Set<Part> guess : guesses) {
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

  /** The parts that no trial has cleared. */
  List<Part> left() {
    return enough.stream()
        .filter(
            part ->
                known.entrySet().stream()
                    .noneMatch(
                        tried ->
                            tried.getValue() == Recovery.NONE && tried.getKey().contains(part)))
        .toList();
  }

  /** How many parts the search is looking at. */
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

  private List<Set<Part>> units() {
    return Dependencies.units(parts.stream().filter(enough::contains).toList());
  }

  private Recovery test(Set<Part> set) {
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
  private boolean halve(List<Set<Part>> units) {
    List<Set<Part>> suspects = units;
    while (suspects.size() > 1) {
      suspected = union(suspects).size();
      List<Set<Part>> groups = Dependencies.groups(suspects);
      Set<Part> half = union(firstHalf(groups.size() > 1 ? groups : suspects));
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

  private static List<Set<Part>> firstHalf(List<Set<Part>> sets) {
    return sets.subList(0, sets.size() / 2);
  }

  private void reduce(List<Set<Part>> start) {
    List<Set<Part>> sets = start;
    int pieces = 2;
    while (sets.size() > 1) {
      List<List<Set<Part>>> cut =
          Lists.partition(sets, IntMath.divide(sets.size(), pieces, RoundingMode.CEILING));
      Set<Part> all = union(sets);
      Optional<Set<Part>> piece =
          cut.stream()
              .map(DeltaDebugger::union)
              .filter(set -> test(set) == Recovery.ALL)
              .findFirst();
      Optional<Set<Part>> smaller =
          piece.or(
              () ->
                  Lists.reverse(cut).stream()
                      .<Set<Part>>map(one -> Sets.difference(all, union(one)).immutableCopy())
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
    Set<Part> all = enough;
    List<Set<Part>> tied =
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

  private static Set<Part> union(List<Set<Part>> sets) {
    return ImmutableSet.copyOf(Iterables.concat(sets));
  }
}
