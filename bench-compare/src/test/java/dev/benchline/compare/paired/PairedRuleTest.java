package dev.benchline.compare.paired;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchline.compare.verdict.Verdict;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairedRuleTest {
  private static final Map<String, List<Double>> RECORDED = new TreeMap<>();

  @BeforeAll
  static void readRecordings() throws IOException {
    RECORDED.putAll(Recordings.logRatios());
  }

  private static DoubleSupplier then(int pairs, double first, double later) {
    AtomicInteger drawn = new AtomicInteger();
    return () -> drawn.getAndIncrement() < pairs ? first : later;
  }

  @Test
  void theBasicRuleReproducesEveryTestVector() throws IOException {
    List<List<String>> vectors = Recordings.rows("interleaved_expected.csv");
    assertThat(vectors).hasSize(642);
    for (List<String> vector : vectors) {
      Iterator<Double> pairs =
          RECORDED
              .get(vector.get(0) + "," + vector.get(1))
              .listIterator(Integer.parseInt(vector.get(2)));

      Decision decision = PairedRule.BASIC.decide(pairs::next);

      assertThat(decision.pairs() + " " + decision.verdict())
          .as("%s", vector)
          .isEqualTo(vector.get(3) + " " + vector.get(4));
      Interval interval = decision.interval();
      assertThat(new double[] {interval.estimate(), interval.low(), interval.high()})
          .containsExactly(
              vector.subList(5, 8).stream().mapToDouble(Double::parseDouble).toArray(),
              within(6e-7));
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 0", "2, 80, 100", "5, 95, 100"})
  void theDefaultRuleMeetsItsTargetsOnTheRecordedNoise(
      int work, int leastPercent, int mostPercent) {
    Random random = new Random(1);
    int changes = 0;
    for (String kernel : List.of("tiny", "compute", "stream", "gather")) {
      List<Double> pairs = RECORDED.get(kernel + "," + work);
      for (int i = 0; i < 50; i++) {
        Verdict verdict =
            PairedRule.DEFAULT.decide(() -> pairs.get(random.nextInt(pairs.size()))).verdict();
        changes +=
            verdict == Verdict.REGRESSED || (work == 0 && verdict == Verdict.IMPROVED) ? 1 : 0;
      }
    }

    assertThat(changes).isBetween(2 * leastPercent, 2 * mostPercent);
  }

  @ParameterizedTest
  @CsvSource({"10, 1", "20, 30", "40, 196"})
  void ranksAreThoseOfTheExactDistribution(int pairs, int rank) {
    assertThat(Interval.rank(pairs, 0.01 / 3)).isEqualTo(rank);
  }

  @Test
  void ofAllWaysThatCoinsCanFallNoMoreThanAlphaExcludeZero() {
    int pairs = 12;
    long alarms =
        IntStream.range(0, 1 << pairs)
            .mapToObj(
                coins ->
                    IntStream.range(0, pairs)
                        .mapToDouble(i -> ((coins >> i) % 2 == 0 ? 1 : -1) * Math.exp(i))
                        .toArray())
            .map(logRatios -> Interval.of(logRatios, 0.01))
            .filter(interval -> interval.low() > 0 || interval.high() < 0)
            .count();

    assertThat(alarms).isPositive().isLessThanOrEqualTo((1 << pairs) / 100);
    assertThat(PairedRule.DEFAULT.falseAlarmBound()).isCloseTo(3.828125e-5, within(1e-12));
  }

  @Test
  void aChangeIsReportedOnlyIfItRepeats() {
    assertThat(PairedRule.DEFAULT.decide(then(10, 0.2, 0.05)))
        .isEqualTo(new Decision(Verdict.REGRESSED, new Interval(0.05, 0.05, 0.05), 20, null));
    assertThat(PairedRule.DEFAULT.decide(then(10, 0.2, 0)).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(PairedRule.DEFAULT.decide(then(10, 0.2, -0.2)).unrepeated())
        .isEqualTo(Verdict.REGRESSED);
  }

  @Property(seed = "1", tries = 100)
  void swappingTheSidesMirrorsTheVerdict(
      @ForAll long seed, @ForAll @DoubleRange(min = -0.05, max = 0.05) double shift) {
    Random one = new Random(seed);
    Random other = new Random(seed);

    Decision forward = PairedRule.DEFAULT.decide(() -> shift + 0.03 * one.nextGaussian());
    Decision backward = PairedRule.DEFAULT.decide(() -> -(shift + 0.03 * other.nextGaussian()));

    Map<Verdict, Verdict> mirror =
        Map.of(Verdict.REGRESSED, Verdict.IMPROVED, Verdict.IMPROVED, Verdict.REGRESSED);
    assertThat(backward.verdict())
        .isEqualTo(mirror.getOrDefault(forward.verdict(), forward.verdict()));
    assertThat(backward.interval().low()).isEqualTo(-forward.interval().high());
    assertThat(forward.interval().estimate())
        .isBetween(forward.interval().low(), forward.interval().high());
  }
}
