package dev.benchline.compare.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchline.core.pair.Delta;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.UniqueElements;
import org.junit.jupiter.api.Test;

class DeltaDebuggerTest {
  private static List<Delta> hunks(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> new Delta(Delta.Kind.EDIT, "a.c", i + 1, List.of("x" + i), List.of("y" + i), ""))
        .toList();
  }

  @Property(seed = "1", tries = 200)
  void oneCauseIsFoundByHalving(
      @ForAll @IntRange(min = 1, max = 64) int count, @ForAll @IntRange(max = 63) int place) {
    List<Delta> deltas = hunks(count);
    Delta cause = deltas.get(place % count);
    AtomicInteger trials = new AtomicInteger();

    Set<Delta> found =
        new DeltaDebugger(
                deltas,
                undone -> {
                  trials.incrementAndGet();
                  return undone.contains(cause) ? Recovery.ALL : Recovery.NONE;
                })
            .smallest(List.of());

    assertThat(found).containsExactly(cause);
    assertThat(trials.get()).isLessThanOrEqualTo(7);
  }

  @Property(seed = "1", tries = 200)
  void causesThatShareTheCostAreFoundAmongHunksThatNeedEachOther(
      @ForAll @Size(min = 6, max = 6) @UniqueElements List<@IntRange(max = 23) Integer> places,
      @ForAll @IntRange(min = 1, max = 2) int count) {
    List<Delta> deltas = hunks(24);
    List<Delta> causes = places.stream().limit(count).map(deltas::get).toList();
    Function<Set<Delta>, Recovery> trial =
        undone ->
            undone.contains(deltas.get(places.get(2))) != undone.contains(deltas.get(places.get(3)))
                ? Recovery.UNKNOWN
                : Recovery.of((double) causes.stream().filter(undone::contains).count() / count);

    assertThat(new DeltaDebugger(deltas, trial).smallest(List.of()))
        .containsExactlyInAnyOrderElementsOf(causes);
  }

  @Test
  void aBlockThatMovedIsNeverUndoneByHalves() {
    List<String> block = List.of("  normalise(all, count);");
    Delta gone = new Delta(Delta.Kind.EDIT, "a.c", 3, block, List.of(), "");
    Delta come = new Delta(Delta.Kind.EDIT, "a.c", 9, List.of(), block, "");

    assertThat(
            new DeltaDebugger(
                    List.of(come, gone, hunks(1).get(0)),
                    undone -> undone.contains(come) ? Recovery.ALL : Recovery.NONE)
                .smallest(List.of()))
        .containsExactlyInAnyOrder(gone, come);
  }

  @Test
  void whatATrialClearedIsNotLeft() {
    List<Delta> deltas = hunks(8);
    DeltaDebugger search =
        new DeltaDebugger(
            deltas,
            undone -> {
              if (undone.size() < 4) {
                throw new TrialRunner.OutOfTime();
              }
              return Recovery.NONE;
            });

    assertThatThrownBy(() -> search.smallest(List.of())).isInstanceOf(TrialRunner.OutOfTime.class);
    assertThat(search.left()).isEqualTo(deltas.subList(4, 8));
  }
}
