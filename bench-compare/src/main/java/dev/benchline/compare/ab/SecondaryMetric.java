package dev.benchline.compare.ab;

import com.google.common.collect.Lists;
import dev.benchline.compare.paired.ChangeTest;
import dev.benchline.compare.paired.Interval;
import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A noisy figure that comes with each pair of a timing, such as a command's user time, on its way
 * to a verdict of its own.
 */
final class SecondaryMetric {
  private static final double INTERVAL_ALPHA = 0.01;

  private final Measurement base;
  private final Measurement head;
  private final Thresholds.Choice choice;
  private final List<Pair> pairs = new ArrayList<>();
  private final ChangeTest test;
  private final double threshold;
  private final LaunchOverhead overhead = new LaunchOverhead();

  /** Takes what each side gave when it was checked, and the base's timing. */
  SecondaryMetric(Measurement base, Measurement head, Measurement timing, Thresholds thresholds) {
    this.base = base;
    this.head = head;
    double scale =
        Math.max(
            Math.abs(base.median().orElseThrow()),
            isPartOfTheTime() ? timing.median().orElseThrow() : Double.MIN_NORMAL);
    Thresholds.Choice own = thresholds.choose(head.series(), head.unit(), true);
    Thresholds.Choice ofTime = thresholds.choose(timing.series(), timing.unit(), true);
    double ownShare = own.threshold().allowedFrom(scale) / scale;
    double timeShare =
        ofTime.threshold().allowedFrom(timing.median().orElseThrow())
            / Math.max(timing.median().orElseThrow(), 1);
    // Whoever allows a change in the time allows it in the figures that follow the time.
    boolean followsTime =
        own.isDefault()
            && (head.unit().isRate() || head.unit().equals(Unit.NANOSECONDS))
            && timeShare > ownShare;
    this.choice = followsTime ? ofTime : own;
    this.threshold = followsTime ? timeShare : ownShare;
    this.test = new ChangeTest(threshold);
  }

  void add(PairedSample sample) {
    Pair pair = sample.others().get(head.series().metric());
    if (pair != null && !test.isDecided()) {
      pairs.add(pair);
      // A change in a part of the time counts by what it is of the whole, or a few microseconds
      // would be a regression.
      double rest = !isPartOfTheTime() ? 0 : Math.max(0, mean(sample.timing()) - mean(pair));
      double worsening = (head.unit().lowerIsBetter() ? 1 : -1) * logRatio(pair, rest);
      if (sample.inRandomOrder()) {
        test.addApart(pair.base().median(), pair.head().median(), worsening);
      } else {
        test.addPair(worsening);
      }
      if (isHostTime()) {
        overhead.add(sample.timing(), pair);
      }
    }
  }

  boolean isConfirming() {
    return test.isConfirming();
  }

  /** {@code ofTime} is the verdict on the timing. */
  Optional<Comparison> row(Verdict ofTime) {
    if (pairs.isEmpty()) {
      return Optional.empty();
    }
    Change change =
        Interval.of(pairs.stream().mapToDouble(pair -> logRatio(pair, 0)).toArray(), INTERVAL_ALPHA)
            .asChange();
    boolean hasRatio =
        pairs.stream().allMatch(pair -> pair.base().median() > 0 && pair.head().median() > 0);
    Measurement before = pooled(base, Pair::base);
    Measurement after = pooled(head, Pair::head);
    Comparison row =
        new Comparison(
            before,
            after,
            test.decision().verdict(),
            true,
            hasRatio
                ? change
                : Change.between(before.median().orElseThrow(), after.median().orElseThrow()),
            choice,
            List.of());
    boolean hasChanged = row.verdict() == Verdict.REGRESSED || row.verdict() == Verdict.IMPROVED;
    if (!isHostTime() || !hasChanged) {
      return Optional.of(row);
    }
    return Optional.of(
        row.verdict() != ofTime || overhead.accountsFor(row.verdict(), threshold)
            ? row.withCaveats(List.of("launch overhead"))
            : row.with(Fact.FOLLOWS_DEVICE)
                .withCaveats(List.of("the device's time accounts for it")));
  }

  private boolean isHostTime() {
    return head.series().metric().equals(Series.HOST_TIME);
  }

  private boolean isPartOfTheTime() {
    return Set.of(Series.USER_TIME, Series.SYSTEM_TIME).contains(head.series().metric());
  }

  private Measurement pooled(Measurement side, Function<Pair, Samples> samples) {
    return side.with(new Outcome.Measured(Samples.concat(Lists.transform(pairs, samples::apply))));
  }

  private static double mean(Pair pair) {
    return (pair.base().median() + pair.head().median()) / 2;
  }

  /** A step to or from zero has no ratio, and counts as a doubling or a halving. */
  private static double logRatio(Pair pair, double added) {
    double before = pair.base().median() + added;
    double after = pair.head().median() + added;
    return before > 0 && after > 0
        ? Math.log(after / before)
        : Math.signum(after - before) * Math.log(2);
  }
}
