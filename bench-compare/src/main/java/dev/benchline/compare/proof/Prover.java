package dev.benchline.compare.proof;

import static java.util.Objects.requireNonNullElse;

import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.explain.Inquiry;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.Delta;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Series;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Adds to the explanation of each confirmed regression the deltas of the change that cost it. The
 * verdicts stay as they are, whatever goes wrong.
 *
 * @param budget for each regression, with its builds; null for the usual half hour
 */
@Internal
public record Prover(@Nullable Duration budget, Progress progress) {
  private static final Duration USUAL_BUDGET = Duration.ofMinutes(30);

  /** The result's explanations order the search. */
  public AbResult prove(AbResult result, Predicate<Series> wanted, Sides sides) {
    List<Comparison> regressions =
        result.comparisons().rows().stream()
            .filter(row -> row.isConfirmedRegression() && wanted.test(row.series()))
            .filter(row -> !row.has(Fact.FOLLOWS_DEVICE))
            .toList();
    Map<Series, ProofSearch> searches = new LinkedHashMap<>();
    Map<Set<Delta>, ProofSearch> firstOfCause = new LinkedHashMap<>();
    for (Comparison row :
        regressions.stream().filter(one -> isOwnCase(one, regressions)).toList()) {
      sides
          .experiment(sides.unmasked(row.series()))
          .ifPresent(
              experiment -> {
                ProofSearch search =
                    new ProofSearch(
                        row,
                        explanationOf(row, result),
                        experiment,
                        resultsDiffer(row, result),
                        requireNonNullElse(budget, USUAL_BUDGET),
                        sides.ticker(),
                        progress);
                search.findCause(firstOfCause.keySet());
                searches.put(row.series(), search);
                if (!search.cause().isEmpty()) {
                  firstOfCause.putIfAbsent(search.cause(), search);
                }
              });
    }
    firstOfCause.values().forEach(ProofSearch::findPartners);
    Map<Series, Explanation> explanations = new HashMap<>(result.explanations());
    regressions.forEach(
        row ->
            explanations.put(
                row.series(),
                explanationOf(row, result)
                    .with(
                        Optional.ofNullable(searches.get(row.series()))
                            .map(ProofSearch::inquiry)
                            .orElse(Inquiry.NONE))));
    return AbFile.redacted(
        new AbResult(result.id(), result.comparisons(), result.trails(), explanations),
        sides.redaction());
  }

  private static Explanation explanationOf(Comparison row, AbResult result) {
    return result.explanations().getOrDefault(row.series(), Explanation.NONE);
  }

  /** False for a figure that rose with a timing, and for those that a trial does not measure. */
  private static boolean isOwnCase(Comparison row, List<Comparison> regressions) {
    Series series = row.series();
    return series.isTime()
        || (!series.isCounter()
            && !series.metric().equals(Series.COMPILE_TIME)
            && regressions.stream()
                .map(Comparison::series)
                .noneMatch(
                    other ->
                        other.isTime()
                            && (other.label().equals(series.label())
                                || other.program().equals(series.label()))));
  }

  private static boolean resultsDiffer(Comparison row, AbResult result) {
    return result.comparisons().rows().stream()
        .filter(one -> one.series().label().equals(row.series().label()))
        .anyMatch(one -> one.has(Fact.RESULT_DIFFERS));
  }
}
