package dev.benchline.compare.verdict;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds each series' counterpart on the other side. */
final class Matches {
  private Matches() {}

  record Match(@Nullable Measurement base, @Nullable Measurement head) {}

  /**
   * Equal series match first. Of the rest, two match if they differ only in backend or variant and
   * there is no other choice.
   */
  static List<Match> of(
      List<Measurement> base, List<Measurement> head, UnaryOperator<String> newName) {
    List<Match> matches = new ArrayList<>();
    List<Measurement> leftInBase = base;
    List<Measurement> leftInHead = head;
    List<Function<Series, List<String>>> builds =
        List.of(
            s -> List.of(s.backend(), s.variant()),
            s -> List.of(s.variant()),
            s -> List.of(s.backend()),
            s -> List.of());
    for (Function<Series, List<String>> build : builds) {
      Map<List<Object>, List<Measurement>> bases = byKey(leftInBase, build, newName);
      Map<List<Object>, List<Measurement>> heads =
          byKey(leftInHead, build, UnaryOperator.identity());
      for (List<Object> key : Sets.intersection(bases.keySet(), heads.keySet()).immutableCopy()) {
        if (requireNonNull(bases.get(key)).size() == 1
            && requireNonNull(heads.get(key)).size() == 1) {
          matches.add(new Match(bases.remove(key).get(0), heads.remove(key).get(0)));
        }
      }
      leftInBase = bases.values().stream().flatMap(List::stream).toList();
      leftInHead = heads.values().stream().flatMap(List::stream).toList();
    }
    leftInBase.forEach(removed -> matches.add(new Match(removed, null)));
    leftInHead.forEach(added -> matches.add(new Match(null, added)));
    return matches;
  }

  private static Map<List<Object>, List<Measurement>> byKey(
      List<Measurement> measurements,
      Function<Series, List<String>> build,
      UnaryOperator<String> name) {
    Map<List<Object>, List<Measurement>> groups = new HashMap<>();
    for (Measurement measurement : measurements) {
      Series series = measurement.series();
      List<Object> key =
          List.of(
              name.apply(series.benchmark()),
              series.dataset(),
              series.metric(),
              build.apply(series));
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(measurement);
    }
    return groups;
  }
}
