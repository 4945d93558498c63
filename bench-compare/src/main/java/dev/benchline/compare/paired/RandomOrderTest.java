package dev.benchline.compare.paired;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.LongMath;
import dev.benchline.core.Internal;
import java.util.DoubleSummaryStatistics;

/**
 * Confirms a large change in few runs. If nothing changed, and the runs of both sides are made in a
 * wholly random order, then every assignment of the times to the sides is equally likely. Only two
 * of them keep the sides apart.
 */
@Internal
public final class RandomOrderTest {
  /** Of each side. */
  public static final int RUNS = 10;

  /** The chance that equal sides do not overlap. */
  public static final double FALSE_ALARM_BOUND = 2.0 / LongMath.binomial(2 * RUNS, RUNS);

  private final DoubleSummaryStatistics base = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics head = new DoubleSummaryStatistics();

  /** Takes one more run of each side. */
  public void add(double ofBase, double ofHead) {
    checkState(!isComplete(), "the test is over");
    base.accept(ofBase);
    head.accept(ofHead);
  }

  public boolean areApart() {
    return base.getMax() < head.getMin() || head.getMax() < base.getMin();
  }

  public boolean isComplete() {
    return base.getCount() == RUNS;
  }

  /** The least and the most that ln(new / base) is between any two runs; they must be positive. */
  public Interval around(double estimate) {
    return new Interval(
        estimate, Math.log(head.getMin() / base.getMax()), Math.log(head.getMax() / base.getMin()));
  }
}
