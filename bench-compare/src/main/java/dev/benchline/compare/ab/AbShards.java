package dev.benchline.compare.ab;

import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Gaps;
import dev.benchline.compare.verdict.Side;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Coverage;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Shard;
import dev.benchline.core.result.Shards;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Puts the shards of a paired comparison together again. */
@Internal
public final class AbShards {
  private AbShards() {}

  /**
   * Makes one result of {@code parts}, whose new sides {@link Shards} has joined as {@code head}.
   * It is incomplete if a shard is missing.
   */
  public static AbResult whole(List<AbResult> parts, Run head) {
    Map<Optional<Shard>, AbResult> latest = new LinkedHashMap<>();
    parts.forEach(part -> latest.put(Coverage.shardOf(part.comparisons().head().run()), part));
    Map<Series, Comparison> rows = new LinkedHashMap<>();
    Map<Series, AbResult.Trail> trails = new HashMap<>();
    Map<Series, Explanation> explanations = new HashMap<>();
    Set<String> warnings = new LinkedHashSet<>(head.warnings());
    boolean incomplete = head.interrupted();
    for (AbResult part : latest.values()) {
      part.comparisons().rows().forEach(row -> rows.put(row.series(), row));
      trails.putAll(part.trails());
      explanations.putAll(part.explanations());
      warnings.addAll(part.comparisons().warnings());
      incomplete |= part.comparisons().incomplete();
    }
    incomplete |= Gaps.lacksBase(List.copyOf(rows.values()));

    List<Run> bases =
        latest.values().stream().map(part -> part.comparisons().base().run()).toList();
    List<String> baseRevisions =
        bases.stream().map(base -> base.revision().shortId()).distinct().toList();
    if (baseRevisions.size() > 1) {
      incomplete = true;
      warnings.add(
          "the shards had different bases ("
              + String.join(", ", baseRevisions)
              + "); name the base by its commit, since a branch moves");
    }
    Run base = Run.merge(bases).toBuilder().machine(head.machine()).build();
    Comparisons first = parts.get(0).comparisons();
    return new AbResult(
        head.id(),
        new Comparisons(
            new Side(first.base().label(), base),
            new Side(first.head().label(), head),
            List.copyOf(rows.values()),
            incomplete,
            List.copyOf(warnings)),
        trails,
        explanations);
  }
}
