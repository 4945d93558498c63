package dev.benchline.compare.paired;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.compare.verdict.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ChangeTestTest {
  /** The times are in the order in which they were taken; a set bit gives one to the new side. */
  private static Verdict verdictOn(double[] times, int newRuns) {
    Deque<Double> base = new ArrayDeque<>();
    Deque<Double> head = new ArrayDeque<>();
    for (int run = 0; run < times.length; run++) {
      ((newRuns >> run & 1) == 1 ? head : base).add(times[run]);
    }
    ChangeTest test = new ChangeTest(0.01);
    do {
      test.addApart(base.peek(), head.peek(), Math.log(head.remove() / base.remove()));
    } while (test.wantsRunsApart());
    return test.decision().verdict();
  }

  @Test
  void onAMachineThatSlowsSteadilyOnlyTwoOfAllOrdersRaiseAnAlarm() {
    double[] times = IntStream.range(0, 20).mapToDouble(run -> Math.pow(1.1, run)).toArray();

    List<Verdict> verdicts =
        IntStream.range(0, 1 << 20)
            .filter(order -> Integer.bitCount(order) == 10)
            .mapToObj(order -> verdictOn(times, order))
            .toList();

    assertThat(verdicts.stream().filter(verdict -> verdict != Verdict.INCONCLUSIVE))
        .containsExactly(Verdict.IMPROVED, Verdict.REGRESSED);
    assertThat(RandomOrderTest.FALSE_ALARM_BOUND).isEqualTo(2.0 / verdicts.size());
  }

  @Test
  void bothWaysToAVerdictShareTheGuarantee() {
    assertThat(RandomOrderTest.FALSE_ALARM_BOUND + PairedRule.DEFAULT.falseAlarmBound())
        .isLessThanOrEqualTo(0.005 / 100);
  }

  @Property(seed = "1")
  void theIntervalHoldsEveryRatioOfTwoRuns(
      @ForAll @Size(20) List<@DoubleRange(min = 1, max = 1.5) Double> noise) {
    ChangeTest test = new ChangeTest(0.01);
    for (int run = 0; run < 10; run++) {
      double head = 2 * noise.get(10 + run);
      test.addApart(noise.get(run), head, Math.log(head / noise.get(run)));
    }

    Interval interval = test.intervalOfTimesApart().orElseThrow();
    assertThat(test.decision().verdict()).isEqualTo(Verdict.REGRESSED);
    assertThat(Math.log(2 * noise.get(19) / noise.get(0)))
        .isBetween(interval.low(), interval.high());
    assertThat(interval.estimate()).isBetween(interval.low(), interval.high());
  }
}
