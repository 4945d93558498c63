package dev.benchline.compare.explain;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A kernel or function in both builds. A side has several where they cannot be told apart, and none
 * where it lacks it.
 */
record MatchedNames(List<String> base, List<String> head) {
  /**
   * The names that compilers number: Futhark's tags, IREE's dispatches, XLA's instructions and
   * gcc's clones.
   */
  private static final Pattern NUMBERING =
      Pattern.compile(
          "_\\d{4,}(?=$|[._])|(?<=dispatch)_\\d+|(\\.(constprop|isra|part|clone|\\d+))+$");

  static final Comparator<String> BY_NUMBER =
      comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  /**
   * Those of one stem are paired in order, if each side has as many. So are the only one that went
   * and the only one that came.
   */
  static List<MatchedNames> match(Set<String> base, Set<String> head) {
    ListMultimap<String, String> before =
        Multimaps.index(base.stream().sorted(BY_NUMBER).toList(), MatchedNames::stem);
    ListMultimap<String, String> after =
        Multimaps.index(head.stream().sorted(BY_NUMBER).toList(), MatchedNames::stem);
    List<MatchedNames> all = new ArrayList<>();
    for (String stem : Sets.union(after.keySet(), before.keySet())) {
      if (before.get(stem).size() == after.get(stem).size()) {
        Streams.forEachPair(
            before.get(stem).stream(),
            after.get(stem).stream(),
            (was, is) -> all.add(new MatchedNames(List.of(was), List.of(is))));
      } else {
        all.add(new MatchedNames(before.get(stem), after.get(stem)));
      }
    }
    List<MatchedNames> gone = all.stream().filter(one -> one.head.isEmpty()).toList();
    List<MatchedNames> added = all.stream().filter(one -> one.base.isEmpty()).toList();
    if (gone.size() == 1 && added.size() == 1) {
      all.removeAll(List.of(gone.get(0), added.get(0)));
      all.add(new MatchedNames(gone.get(0).base, added.get(0).head));
    }
    return all;
  }

  static String stem(String name) {
    return NUMBERING.matcher(name).replaceAll("");
  }

  /** As the new side names it, if it has it. */
  String name() {
    List<String> names = head.isEmpty() ? base : head;
    return names.size() == 1 ? names.get(0) : stem(names.get(0));
  }
}
