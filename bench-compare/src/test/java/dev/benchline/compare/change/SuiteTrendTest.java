package dev.benchline.compare.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchline.compare.history.Trend;
import dev.benchline.core.result.Unit;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SuiteTrendTest {
  private static final double GAP = Double.NaN;

  private static double[] levels(Trend... trends) {
    return SuiteTrend.of(List.of(trends), 3);
  }

  private static Trend timing(double... values) {
    return Histories.plain("a", Unit.NANOSECONDS, values);
  }

  @Property(tries = 100, seed = "1")
  void withoutGapsItIsTheGeometricMean(
      @ForAll @Size(6) List<@IntRange(min = 1, max = 1000) Integer> v) {
    assertThat(
            levels(timing(v.get(0), v.get(1), v.get(2)), timing(v.get(3), v.get(4), v.get(5)))[2])
        .isCloseTo(Math.sqrt(1.0 * v.get(2) / v.get(0) * v.get(5) / v.get(3)), within(1e-9));
  }

  @Test
  void aRateThatFallsIsWorse() {
    assertThat(levels(Histories.plain("a", new Unit("ops/s", false), 8, 4, 2)))
        .containsExactly(new double[] {1, 2, 4}, within(1e-9));
  }

  @Test
  void aBenchmarkThatComesOrGoesDoesNotMoveIt() {
    assertThat(levels(timing(5, 5, 5), timing(GAP, 900, 900), timing(1, 1)))
        .containsExactly(1, 1, 1);
  }

  @Test
  void aBenchmarkThatAnEditSlowsMovesIt() {
    Trend.Builder edited = Histories.trend("edited", Unit.NANOSECONDS);
    edited.add(0, 0, 1, 1, GAP);
    edited.describe(null, "small", null);
    edited.add(1, 0, 50, 50, GAP);
    edited.describe(null, "large", null);

    assertThat(levels(timing(5, 5, 5), edited.build())[2]).isCloseTo(Math.sqrt(50), within(1e-9));
  }

  @Test
  void aSuiteThatIsMeasuredInPartsTakesAStepOnce() {
    assertThat(SuiteTrend.of(List.of(timing(1, 2, GAP, 2), timing(1, GAP, 2, 2)), 4)[3])
        .isCloseTo(2, within(1e-9));
  }
}
