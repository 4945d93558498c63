package dev.benchline.compare.verdict;

import dev.benchline.core.Glob;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.Set;

/** Thresholds by name and metric. The first rule that matches applies; failing that, a default. */
public record Thresholds(List<Rule> rules, @Internal Intentions intentions) {
  public static final Thresholds DEFAULT = new Thresholds(List.of());

  /** How the description of a default rule ends. */
  public static final String BY_DEFAULT = " by default";

  /** An absolute threshold matches only the series that have its unit. */
  public record Rule(Glob benchmark, Glob dataset, Glob metric, Threshold threshold) {
    boolean matches(Series series, Unit unit) {
      return benchmark.matches(series.benchmark())
          && dataset.matches(series.dataset())
          && metric.matches(series.metric())
          && threshold.fits(unit);
    }

    @Override
    public String toString() {
      return threshold
          + " for "
          + metric
          + (benchmark.equals(Glob.ANY) ? "" : " of " + benchmark)
          + (dataset.equals(Glob.ANY) ? "" : " on " + dataset);
    }
  }

  /** A threshold, and in words the rule that gave it. */
  public record Choice(Threshold threshold, String rule, @Internal boolean isDefault) {
    @Internal
    public Choice {}

    /** One that the user set. */
    public Choice(Threshold threshold, String rule) {
      this(threshold, rule, false);
    }

    private static Choice byDefault(Threshold threshold) {
      return new Choice(threshold, threshold + BY_DEFAULT, true);
    }
  }

  @Internal
  public Thresholds {
    rules = List.copyOf(rules);
  }

  public Thresholds(List<Rule> rules) {
    this(rules, Intentions.NONE);
  }

  /**
   * By default: 1% for a paired timing, 0.1% for instructions, 0 for a count other than of misses,
   * and 5% for anything else.
   */
  public Choice choose(Series series, Unit unit, boolean paired) {
    for (Rule rule : rules) {
      if (rule.matches(series, unit)) {
        return new Choice(rule.threshold, rule.toString());
      }
    }
    if (series.isCounter()) {
      // Instructions repeat within a hundredth of a percent. Misses follow where the data lies.
      Threshold usual =
          Threshold.percent(series.metric().startsWith(Series.INSTRUCTIONS) ? 0.1 : 5);
      return Choice.byDefault(usual);
    }
    boolean isCount = Set.of(Unit.COUNT.name(), "allocs/op").contains(unit.name());
    Threshold fallback =
        Threshold.percent(
            isCount && (unit.isExact() || paired)
                ? 0
                : paired
                        && !unit.isExact()
                        && (series.isMain() || series.metric().equals(Series.COMPILE_TIME))
                    ? 1
                    : 5);
    return Choice.byDefault(fallback);
  }

  /** Warns of the rules that match none of the comparisons. */
  public List<String> unused(List<Comparison> comparisons) {
    return rules.stream()
        .filter(
            rule -> comparisons.stream().noneMatch(row -> rule.matches(row.series(), row.unit())))
        .map(rule -> "the threshold \"" + rule + "\" matches nothing; check its names and its unit")
        .toList();
  }
}
