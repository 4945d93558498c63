package dev.benchline.compare.paired;

import com.google.common.primitives.Doubles;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The whole rule of {@code ab} for one metric: runs in a random order may confirm a large change,
 * and otherwise {@link PairedRule#DEFAULT} decides on pairs. The two share one bound on false
 * alarms, and neither sees the other's samples.
 */
@Internal
public final class ChangeTest {
  /** A smaller change seldom keeps ten runs apart, so trying is mostly a waste. */
  private static final double LEAST_WORTH_TRYING = Math.log(1.04);

  private static final double LEAST_SUSPECTED = 0.1;

  private final PairedRule rule;
  private final PairedTest paired;
  private final RandomOrderTest apart = new RandomOrderTest();
  private final List<Double> ratiosApart = new ArrayList<>();
  private boolean hasPairs;
  private boolean seemsChanged;
  private @Nullable Decision decidedApart;

  /** {@code threshold} is the smallest change that is reported, as a fraction. */
  public ChangeTest(double threshold) {
    this.rule = PairedRule.DEFAULT.withThreshold(threshold);
    this.paired = new PairedTest(rule);
  }

  /**
   * Takes a run of each side from the random order.
   *
   * @param logRatio how much worse the new side's is
   */
  public void addApart(double base, double head, double logRatio) {
    apart.add(base, head);
    ratiosApart.add(logRatio);
    if (!apart.isComplete()) {
      return;
    }
    Interval range = rangeApart();
    Interval laxer = Interval.of(Doubles.toArray(ratiosApart), rule.unchangedAlpha());
    seemsChanged = isChange(rule.judge(laxer));
    if (apart.areApart() && isChange(rule.judge(range))) {
      decidedApart = decisionApart(rule.judge(range), range);
    } else if (rule.showsNoChange(laxer)) {
      decidedApart = decisionApart(Verdict.UNCHANGED, laxer);
    }
  }

  private Decision decisionApart(Verdict verdict, Interval interval) {
    return new Decision(verdict, interval, ratiosApart.size(), null);
  }

  private Interval rangeApart() {
    return Interval.of(Doubles.toArray(ratiosApart), rule.looks().get(0).alpha());
  }

  private static boolean isChange(Verdict verdict) {
    return verdict == Verdict.REGRESSED || verdict == Verdict.IMPROVED;
  }

  /** Whether a change of this size could be confirmed in a random order. */
  public boolean isWorthTryingApart(double logRatio) {
    return Math.abs(logRatio) >= Math.max(LEAST_WORTH_TRYING, Math.log1p(rule.threshold()));
  }

  /** Whether the rest of the random order may still confirm a change. */
  public boolean wantsRunsApart() {
    return !apart.isComplete() && apart.areApart() && isWorthTryingApart(rangeApart().estimate());
  }

  /** The interval that holds for times in a random order, whose pairs are not independent. */
  public Optional<Interval> intervalOfTimesApart() {
    return Optional.ofNullable(decidedApart)
        .filter(decision -> isChange(decision.verdict()))
        .map(decision -> apart.around(decision.interval().estimate()));
  }

  public void addPair(double logRatio) {
    hasPairs = true;
    paired.add(logRatio);
  }

  public PairedTest paired() {
    return paired;
  }

  public boolean isDecided() {
    return decidedApart != null || paired.isDecided();
  }

  /** True from the first sign of a change until fresh pairs have confirmed it or not. */
  public boolean isConfirming() {
    return !isDecided() && (seemsChanged || (hasPairs && paired.decision().unrepeated() != null));
  }

  /** Until the next chance of a verdict. */
  public int samplesToCome(boolean inRandomOrder) {
    return inRandomOrder ? RandomOrderTest.RUNS - ratiosApart.size() : paired.pairsToCome();
  }

  /** Inconclusive, with the interval so far, if there is no verdict yet. Needs one sample. */
  public Decision decision() {
    return decidedApart != null
        ? decidedApart
        : hasPairs ? paired.decision() : decisionApart(Verdict.INCONCLUSIVE, rangeApart());
  }

  /**
   * The change that a test suggests which was cut short. It has passed a look, or it is large for
   * the number of samples: double for one, a half more for two, and so on down to a tenth.
   */
  public Optional<Verdict> suspicion(Interval soFar, int samples) {
    Verdict passed = hasPairs ? paired.decision().unrepeated() : null;
    Verdict seen = rule.judge(soFar);
    boolean isLarge =
        Math.abs(soFar.estimate()) >= Math.log1p(Math.max(LEAST_SUSPECTED, 1.0 / samples));
    return Optional.of(seen).filter(change -> isChange(change) && (isLarge || change == passed));
  }
}
