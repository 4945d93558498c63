package dev.benchline.compare.change;

import static java.util.stream.Collectors.groupingBy;

import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.compare.verdict.Threshold;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.result.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the steps of any trends, each by the best method that it allows. */
public final class StepFinder {
  private final Thresholds thresholds;

  /**
   * A metric with no noise steps when it passes its threshold; a timing is held only to one that
   * the user set.
   */
  public StepFinder(Thresholds thresholds) {
    this.thresholds = thresholds;
  }

  /** Give it every trend of a machine, wanted or not: they are each other's peers. */
  public List<Step> find(List<Trend> all, List<Stop> stops) {
    List<Trend> trends =
        all.stream()
            .filter(
                trend ->
                    trend.size() == 0
                        || !trend.workload(trend.size() - 1).equals(Measurement.UNDIRECTED))
            .toList();
    List<Step> steps = new ArrayList<>();
    trends.stream()
        .filter(trend -> trend.key().unit().isExact())
        .forEach(trend -> steps.addAll(exactSteps(trend)));
    trends.stream()
        .filter(trend -> !trend.key().unit().isExact())
        .flatMap(trend -> trend.byClock().stream())
        .collect(groupingBy(trend -> trend.key().machine(), TreeMap::new, Collectors.toList()))
        .values()
        .forEach(
            machine ->
                new TimedSteps(machine, stops)
                    .find().stream().filter(this::isLargeEnough).forEach(steps::add));
    return steps;
  }

  private boolean isLargeEnough(Step step) {
    Thresholds.Choice choice = thresholds.choose(step.key().series(), step.key().unit(), true);
    return choice.rule().endsWith(Thresholds.BY_DEFAULT)
        || choice.threshold().isPassed(step.before(), step.before() * step.ratio());
  }

  private List<Step> exactSteps(Trend trend) {
    Threshold threshold =
        thresholds.choose(trend.key().series(), trend.key().unit(), false).threshold();
    int[] points = trend.measured();
    List<Step> steps = new ArrayList<>();
    for (int i = 1; i < points.length; i++) {
      double before = trend.median(points[i - 1]);
      double after = trend.median(points[i]);
      if (threshold.isPassed(before, after)) {
        steps.add(
            new Step(
                trend.key(),
                trend.stop(points[i - 1]),
                trend.stop(points[i]),
                before,
                after,
                after / before,
                Step.Method.EXACT,
                !trend.workload(points[i - 1]).equals(trend.workload(points[i]))));
      }
    }
    return steps;
  }
}
