package dev.benchline.compare.review;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Speedups;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts on one pull request.
 *
 * @param bases the commits or labels that it was compared with; empty if there was nothing
 * @param explanations of the regressions that have one
 */
public record Review(
    Topic topic,
    PullRequest pullRequest,
    List<String> bases,
    Comparisons comparisons,
    Optional<Speedups> speedups,
    Map<Series, Explanation> explanations) {
  private static final ImmutableSet<Verdict> CHANGES =
      Sets.immutableEnumSet(Verdict.FAILED, Verdict.REGRESSED, Verdict.IMPROVED, Verdict.REMOVED);

  public Review {
    bases = List.copyOf(bases);
    explanations = ImmutableMap.copyOf(explanations);
  }

  public Review(
      Topic topic,
      PullRequest pullRequest,
      List<String> bases,
      Comparisons comparisons,
      Optional<Speedups> speedups) {
    this(topic, pullRequest, bases, comparisons, speedups, Map.of());
  }

  /** True if anything failed, went away, or got better or worse. */
  public boolean hasChanges() {
    return essentials().stream().map(Comparison::verdict).anyMatch(CHANGES::contains);
  }

  /**
   * All rows but those that both sides skipped, and those that would report a change twice: the CPU
   * times of timed benchmarks, and a host's time that follows the device's.
   */
  public List<Comparison> essentials() {
    Set<Series> echoes =
        comparisons.rows().stream()
            .map(Comparison::series)
            .filter(Series::isTime)
            .map(timing -> timing.withMetric(Series.CPU_TIME))
            .collect(toSet());
    return comparisons.rows().stream()
        .filter(
            row ->
                !echoes.contains(row.series())
                    && !row.has(Fact.FOLLOWS_DEVICE)
                    && !(isSkipped(row.base()) && isSkipped(row.head())))
        .toList();
  }

  private static boolean isSkipped(@Nullable Measurement side) {
    return side != null && side.outcome() instanceof Outcome.Skipped;
  }

  public Review about(Topic otherTopic) {
    return new Review(otherTopic, pullRequest, bases, comparisons, speedups, explanations);
  }
}
