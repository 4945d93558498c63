package dev.benchline.compare.paired;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A verdict in the making, fed one pair at a time. Giving up early never raises the false-alarm
 * rate.
 */
public final class PairedTest {
  private final PairedRule rule;
  private final List<Double> pass = new ArrayList<>();
  private int pairs;
  private int nextLook;
  private @Nullable Decision firstPass;
  private @Nullable Decision decided;

  public PairedTest(PairedRule rule) {
    this.rule = rule;
  }

  /** Takes ln(new / base) of one more pair. */
  public void add(double logRatio) {
    checkState(decided == null, "the test is over");
    checkArgument(Double.isFinite(logRatio), "a pair gives a finite number");
    pass.add(logRatio);
    pairs++;
    if (pass.size() == rule.looks().get(nextLook).pairs()) {
      look();
    }
  }

  private void look() {
    Interval interval = interval();
    Verdict verdict = rule.judge(interval);
    boolean last = ++nextLook == rule.looks().size();
    boolean changed = verdict == Verdict.REGRESSED || verdict == Verdict.IMPROVED;
    if (firstPass != null) {
      if (verdict == firstPass.verdict()) {
        decided = new Decision(verdict, interval, pairs, null);
      } else if (last || rule.rulesOut(firstPass.verdict(), interval)) {
        decided = new Decision(Verdict.INCONCLUSIVE, interval, pairs, firstPass.verdict());
      }
    } else if (changed && rule.repeats()) {
      firstPass = new Decision(verdict, interval, pairs, null);
      pass.clear();
      nextLook = 0;
    } else if (verdict != Verdict.INCONCLUSIVE) {
      decided = new Decision(verdict, interval, pairs, null);
    } else {
      Interval laxer =
          rule.unchangedAlpha() > 0
              ? Interval.of(Doubles.toArray(pass), rule.unchangedAlpha())
              : interval;
      if (rule.showsNoChange(laxer)) {
        decided = new Decision(Verdict.UNCHANGED, laxer, pairs, null);
      } else if (last) {
        decided = new Decision(verdict, interval, pairs, null);
      }
    }
  }

  public boolean isDecided() {
    return decided != null;
  }

  /** The pairs of the first pass, or of the repeat once that has begun. */
  public int pairsInPass() {
    return pass.size();
  }

  /**
   * The pairs up to the next look, and those of the repeat if the estimate so far would call for
   * one.
   */
  @Internal
  public int pairsToCome() {
    if (decided != null) {
      return 0;
    }
    int next = rule.looks().get(nextLook).pairs();
    boolean willRepeat =
        rule.repeats()
            && firstPass == null
            && !pass.isEmpty()
            && Math.abs(Quantiles.median().compute(pass)) >= Math.log1p(rule.threshold());
    return next - pass.size() + (willRepeat ? next : 0);
  }

  /** True right after a look that decided nothing, when giving up wastes no pair. */
  public boolean hasJustLooked() {
    return nextLook > 0 && pass.size() == rule.looks().get(nextLook - 1).pairs();
  }

  /** The verdict; inconclusive, with the interval so far, if there is none yet. Needs one pair. */
  public Decision decision() {
    if (decided != null) {
      return decided;
    } else if (firstPass == null) {
      return new Decision(Verdict.INCONCLUSIVE, interval(), pairs, null);
    }
    return new Decision(
        Verdict.INCONCLUSIVE,
        nextLook == 0 ? firstPass.interval() : interval(),
        pairs,
        firstPass.verdict());
  }

  private Interval interval() {
    return Interval.of(Doubles.toArray(pass), rule.looks().get(nextLook).alpha());
  }
}
