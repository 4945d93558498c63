package dev.benchline.compare.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds each series' counterpart on the other side. */
final class SeriesMatcher {
  private interface Key {
    List<Object> of(Measurement measurement, Series series);
  }

  private static final ImmutableList<Key> KEYS =
      ImmutableList.of(
          (m, s) ->
              m.detail(Measurement.ID)
                  .map(id -> List.<Object>of(id, s.metric()))
                  .orElse(List.of(s)),
          (m, s) -> List.of(s),
          (m, s) -> List.of(s.benchmark(), s.dataset(), s.metric(), s.variant()),
          (m, s) -> List.of(s.benchmark(), s.dataset(), s.metric(), s.backend()),
          (m, s) -> List.of(s.benchmark(), s.dataset(), s.metric()),
          (m, s) -> List.of(s.benchmark(), s.dataset(), s.isMain() ? Series.TIME : s.metric()));

  private SeriesMatcher() {}

  record Match(@Nullable Measurement base, @Nullable Measurement head) {}

  /**
   * Another tool's ids match first, then equal series. Of the rest, two match if they differ only
   * in backend or variant, or in being a time, and there is no other choice.
   */
  static List<Match> of(List<Measurement> base, List<Measurement> head, Renames renames) {
    List<Match> matches = new ArrayList<>();
    List<Measurement> leftInBase = base;
    List<Measurement> leftInHead = head;
    for (Key key : KEYS) {
      Map<List<Object>, List<Measurement>> bases =
          leftInBase.stream().collect(groupingBy(m -> key.of(m, renames.apply(m.series()))));
      Map<List<Object>, List<Measurement>> heads =
          leftInHead.stream().collect(groupingBy(m -> key.of(m, m.series())));
      for (List<Object> shared :
          Sets.intersection(bases.keySet(), heads.keySet()).immutableCopy()) {
        if (requireNonNull(bases.get(shared)).size() == 1
            && requireNonNull(heads.get(shared)).size() == 1) {
          matches.add(new Match(bases.remove(shared).get(0), heads.remove(shared).get(0)));
        }
      }
      leftInBase = bases.values().stream().flatMap(List::stream).toList();
      leftInHead = heads.values().stream().flatMap(List::stream).toList();
    }
    leftInBase.forEach(removed -> matches.add(new Match(removed, null)));
    leftInHead.forEach(added -> matches.add(new Match(null, added)));
    return matches;
  }
}
