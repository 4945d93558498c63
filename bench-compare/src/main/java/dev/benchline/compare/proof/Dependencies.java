package dev.benchline.compare.proof;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.benchline.core.pair.Delta;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Guesses from their text which hunks need each other. */
final class Dependencies {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
  private static final int LEAST_MOVED_CHARACTERS = 12;

  /** Short and common words are keywords and local names, which tie nothing together. */
  private static final Pattern DISTINCTIVE =
      Pattern.compile("(?!u?int\\w*_t|size_t)(\\w{9,}|\\w*[a-z\\d][A-Z_]\\w+|[A-Z]\\w{3,})");

  private Dependencies() {}

  static Set<String> words(Stream<String> lines) {
    return lines
        .flatMap(line -> WORD.matcher(line).results())
        .map(MatchResult::group)
        .collect(toSet());
  }

  /**
   * Code that has moved is one unit. With half of the move undone it would run twice or never, and
   * be slow or quick for that reason alone.
   */
  static List<Set<Delta>> units(List<Delta> deltas) {
    Set<String> removed =
        deltas.stream()
            .filter(delta -> delta.after().isEmpty())
            .map(delta -> text(delta.before()))
            .collect(toSet());
    return joined(
        Lists.transform(deltas, Set::of),
        delta ->
            Stream.of(
                    text(
                        delta.before().isEmpty()
                            ? delta.after()
                            : delta.after().isEmpty() ? delta.before() : List.of()))
                .filter(text -> text.length() >= LEAST_MOVED_CHARACTERS && removed.contains(text)));
  }

  private static String text(List<String> lines) {
    return CharMatcher.whitespace().removeFrom(String.join("", lines));
  }

  /** Joins the units that bring in or take away the same name. */
  static List<Set<Delta>> groups(List<Set<Delta>> units) {
    return joined(
        units,
        delta ->
            delta.kind() != Delta.Kind.EDIT
                ? Stream.empty()
                : Sets.symmetricDifference(
                        words(delta.before().stream()), words(delta.after().stream()))
                    .stream()
                    .filter(DISTINCTIVE.asMatchPredicate()));
  }

  /** In the order of their first members. */
  private static List<Set<Delta>> joined(
      List<Set<Delta>> sets, Function<Delta, Stream<String>> keys) {
    MutableGraph<Object> ties = GraphBuilder.undirected().build();
    for (Set<Delta> set : sets) {
      ties.addNode(set);
      set.stream().flatMap(keys).forEach(key -> ties.putEdge(set, key));
    }
    Set<Object> seen = new HashSet<>();
    List<Set<Delta>> joined = new ArrayList<>();
    for (Set<Delta> first : sets) {
      if (!seen.contains(first)) {
        Set<Object> tied = Graphs.reachableNodes(ties, first);
        seen.addAll(tied);
        joined.add(
            sets.stream().filter(tied::contains).flatMap(Set::stream).collect(toImmutableSet()));
      }
    }
    return joined;
  }
}
