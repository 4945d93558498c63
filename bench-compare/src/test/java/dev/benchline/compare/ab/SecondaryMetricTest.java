package dev.benchline.compare.ab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.compare.verdict.Threshold;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Glob;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecondaryMetricTest {
  private static final double WALL = 10e6;

  private static Verdict verdict(
      String metric, Unit unit, double base, double head, Thresholds.Rule... rules) {
    SecondaryMetric pending =
        new SecondaryMetric(
            Fixtures.figure("a", metric, unit, base),
            Fixtures.figure("a", metric, unit, head),
            Fixtures.timing("a", WALL),
            new Thresholds(List.of(rules)));
    for (int i = 0; i < 20; i++) {
      pending.add(
          PairedSample.of(
              new Pair(true, false, Samples.of(WALL), Samples.of(WALL)),
              Map.of(metric, base),
              Map.of(metric, head)));
    }
    return pending.row(Verdict.UNCHANGED).orElseThrow().verdict();
  }

  @Test
  void aPartOfTheTimeCountsByItsShareOfTheWhole() {
    assertThat(verdict(Series.SYSTEM_TIME, Unit.NANOSECONDS, 0, 0.1e6))
        .isEqualTo(Verdict.UNCHANGED);
    assertThat(verdict(Series.SYSTEM_TIME, Unit.NANOSECONDS, 0, 2e6)).isEqualTo(Verdict.REGRESSED);
  }

  @Test
  void aRateThatFallsHasRegressedHoweverSmallItIs() {
    assertThat(verdict("hits", new Unit("ratio", false), 0.4, 0.2)).isEqualTo(Verdict.REGRESSED);
  }

  @Test
  void theThresholdOfTheTimeHoldsForCpuTimeAndNotForMemory() {
    Thresholds.Rule lax =
        new Thresholds.Rule(Glob.ANY, Glob.ANY, new Glob(Series.TIME), Threshold.percent(50));

    assertThat(verdict(Series.USER_TIME, Unit.NANOSECONDS, 8e6, 10e6, lax))
        .isEqualTo(Verdict.UNCHANGED);
    assertThat(verdict("memory.peak", Unit.BYTES.noisy(), 8e6, 10e6, lax))
        .isEqualTo(Verdict.REGRESSED);
  }
}
