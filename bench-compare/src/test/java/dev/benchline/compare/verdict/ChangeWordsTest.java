package dev.benchline.compare.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.compare.paired.PairedRule;
import dev.benchline.core.result.Unit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeWordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "11.34 | 9.72 | 14.12 | 11.3× slower (9.7× to 14.1×)",
        "1.049 | 1.041 | 1.058 | 4.9% slower (4.1% to 5.8%)",
        "0.7 | 0.65 | 0.75 | 30% faster (25% to 35%)",
        "0.25 | 0.2 | 0.4 | 4.00× faster (2.50× to 5.00×)",
        "1.001 | 0.997 | 1.005 | within -0.3% to +0.5%",
        "1 | 1 | 1 | no change",
        "0 | NaN | NaN | down to zero",
        "NaN | NaN | NaN | ''"
      })
  void aTimeIsSlowerOrFaster(double ratio, double low, double high, String words) {
    assertThat(ChangeWords.of(new Change(ratio, low, high), Unit.NANOSECONDS)).isEqualTo(words);
  }

  @Test
  void otherFiguresHaveTheirOwnWords() {
    Unit rate = new Unit("ops/s", false);
    assertThat(ChangeWords.of(1.17, Unit.BYTES)).isEqualTo("17% larger");
    assertThat(ChangeWords.of(0.8, rate)).isEqualTo("20% lower");
    assertThat(ChangeWords.judged(Change.of(0.8), rate)).isEqualTo("20% worse");
  }

  @Test
  void theLevelIsThatOfTheRule() {
    assertThat(PairedRule.DEFAULT.looks()).allMatch(look -> look.alpha() <= 0.002);
    assertThat(PairedRule.DEFAULT.unchangedAlpha()).isEqualTo(0.02);
  }
}
