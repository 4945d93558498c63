package dev.benchline.compare.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BisectorTest {
  /** A time of 0 stands for a commit that does not build. */
  private static Bisection search(double... times) {
    return new Bisector(
            IntStream.range(0, times.length).mapToObj(Integer::toString).toList(),
            (base, commit, only) -> {
              Comparisons comparisons =
                  new Comparer()
                      .compare(
                          side(times[Integer.parseInt(base)]),
                          side(times[Integer.parseInt(commit)]));
              return new AbResult("id", comparisons, Map.of());
            })
        .search();
  }

  private static Side side(double size) {
    return new Side(
        "side",
        Fixtures.runOf(
            "run",
            size == 0
                ? Fixtures.failure("a", "no build")
                : Fixtures.figure("a", Series.SIZE, Unit.BYTES, size)));
  }

  @Property(tries = 200, seed = "1")
  void theCulpritIsFoundOrIsAmongCandidatesThatCannotBeToldApart(
      @ForAll @IntRange(min = 1, max = 40) int culprit,
      @ForAll @IntRange(max = 40) int later,
      @ForAll @Size(max = 20) Set<@IntRange(min = 1, max = 80) Integer> broken) {
    int last = culprit + later;
    Bisection found =
        search(
            IntStream.rangeClosed(0, last)
                .mapToDouble(i -> broken.contains(i) && i < last ? 0 : i < culprit ? 100 : 130)
                .toArray());
    boolean decidable =
        !broken.contains(culprit - 1) && (culprit == last || !broken.contains(culprit));
    assertThat(found.candidates()).contains(Integer.toString(culprit));
    assertThat(found.culprit()).isEqualTo(decidable ? Integer.toString(culprit) : null);
  }

  @Test
  void equalEndsBlameNothing() {
    assertThat(search(100, 150, 100))
        .extracting(Bisection::culprit, Bisection::candidates)
        .containsExactly(null, List.of());
  }

  @Test
  void theCommitWithMostOfTheRegressionIsBlamed() {
    assertThat(search(100, 110, 110, 200, 200).culprit()).isEqualTo("3");
  }

  @Test
  void aCreepHasNoCulprit() {
    Bisection found = search(100, 104, 108, 112, 116, 120);
    assertThat(found.culprit()).isNull();
    assertThat(found.candidates()).hasSizeGreaterThan(1);
  }
}
