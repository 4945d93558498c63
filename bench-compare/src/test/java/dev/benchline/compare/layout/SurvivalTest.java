package dev.benchline.compare.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurvivalTest {
  private static Comparison row(Verdict verdict, double ratio, double low, double high) {
    Measurement side =
        new Measurement(
            new Series("a", "", "", "", Series.TIME),
            "",
            Unit.NANOSECONDS,
            new Outcome.Measured(Samples.of(1)),
            Map.of());
    return new Comparison(side, side, verdict, true, new Change(ratio, low, high), "", List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "REGRESSED, 1.19, 1.15, 1.23, ALL",
    "REGRESSED, 1.08, 1.02, 1.2, PART",
    "UNCHANGED, 1, 0.99, 1.01, NONE",
    "IMPROVED, 0.9, 0.85, 0.95, NONE",
    "INCONCLUSIVE, 1.01, 0.97, 1.04, NONE",
    "INCONCLUSIVE, 1.03, 0.9, 1.18, UNKNOWN",
    "INCONCLUSIVE, 1.09, 0.99, 1.12, UNKNOWN",
    "INCONCLUSIVE, 1.04, 1.03, 1.05, UNKNOWN",
    "FAILED, NaN, NaN, NaN, UNKNOWN"
  })
  void aSlowdownOfAFifthAndItsMirrorImage(
      Verdict verdict, double ratio, double low, double high, Survival expected) {
    Verdict mirrored =
        verdict == Verdict.REGRESSED
            ? Verdict.IMPROVED
            : verdict == Verdict.IMPROVED ? Verdict.REGRESSED : verdict;

    assertThat(Survival.of(row(Verdict.REGRESSED, 1.2, 1.17, 1.23), row(verdict, ratio, low, high)))
        .isEqualTo(expected);
    assertThat(
            Survival.of(
                row(Verdict.IMPROVED, 1 / 1.2, 1 / 1.23, 1 / 1.17),
                row(mirrored, 1 / ratio, 1 / high, 1 / low)))
        .isEqualTo(expected);
  }
}
