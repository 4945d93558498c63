package dev.benchline.compare.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.math.Quantiles;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RanksTest {
  @Property(tries = 200, seed = "1")
  void aStretchHasTheMedianAndTheRanksOfItsOwnValues(
      @ForAll @Size(min = 3, max = 40) List<@IntRange(min = -9, max = 9) Integer> quarters) {
    double[] values = quarters.stream().mapToDouble(quarter -> quarter / 4.0).toArray();
    int from = values.length / 3;
    int to = values.length - 1;
    double[] stretch = Arrays.copyOfRange(values, from, to);

    Ranks ranks = new Ranks(values);

    assertThat(ranks.median(from, to))
        .isCloseTo(Quantiles.median().compute(stretch), within(1e-12));
    assertThat(ranks.centred(from, to))
        .containsExactly(
            Arrays.stream(stretch)
                .map(own -> Arrays.stream(stretch).map(other -> Math.signum(own - other)).sum() / 2)
                .toArray(),
            within(1e-12));
  }
}
