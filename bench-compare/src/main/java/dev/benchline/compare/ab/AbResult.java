package dev.benchline.compare.ab;

import com.google.common.collect.ImmutableMap;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A paired comparison, with all that is needed to show it again anywhere.
 *
 * @param id unique, and safe as a file name
 * @param trails for each timing, under its {@code Comparison.series}
 * @param explanations likewise for each row, if they were asked for
 */
public record AbResult(
    String id,
    Comparisons comparisons,
    Map<Series, Trail> trails,
    Map<Series, Explanation> explanations) {
  /**
   * What lies behind a verdict.
   *
   * @param pairs in the order measured
   * @param spent the wall time of its check and its pairs
   * @param command measures it again
   */
  public record Trail(List<Pair> pairs, Duration spent, String command) {
    public Trail {
      pairs = List.copyOf(pairs);
    }
  }

  public AbResult {
    Run.requireId(id);
    trails = ImmutableMap.copyOf(trails);
    explanations = ImmutableMap.copyOf(explanations);
  }

  public AbResult(String id, Comparisons comparisons, Map<Series, Trail> trails) {
    this(id, comparisons, trails, Map.of());
  }
}
