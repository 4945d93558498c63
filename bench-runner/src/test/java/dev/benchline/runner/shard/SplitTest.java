package dev.benchline.runner.shard;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SplitTest {
  private static Split.Work work(String program, int datasets) {
    return new Split.Work(
        program, IntStream.range(0, datasets).mapToObj(n -> program + " " + n).toList(), true);
  }

  private static Series series(String program, int dataset) {
    return new Series(program, Integer.toString(dataset), "c", "", Series.TIME);
  }

  @Property(tries = 200, seed = "1")
  void everyDatasetHasOneShardInAnyOrderAndNoShardIsFarOverItsShare(
      @ForAll @Size(min = 1, max = 20)
          List<@Size(min = 1, max = 6) List<@IntRange(min = 1, max = 100) Integer>> seconds,
      @ForAll @IntRange(min = 1, max = 12) int count) {
    List<Split.Work> suite = new ArrayList<>();
    Map<Series, Duration> spent = new HashMap<>();
    for (List<Integer> program : seconds) {
      String name = "p" + suite.size();
      suite.add(work(name, program.size()));
      IntStream.range(0, program.size())
          .forEach(n -> spent.put(series(name, n), Duration.ofSeconds(program.get(n))));
    }

    Split split = new Split(suite, count, new Durations(spent));

    long[] loads = new long[count];
    spent.forEach((series, time) -> loads[split.shardOf(series.label()) - 1] += time.toSeconds());
    double share = (double) Arrays.stream(loads).sum() / count;
    assertThat((double) Longs.max(loads))
        .isLessThanOrEqualTo(
            share + Math.max(share / 2, (double) Collections.max(spent.values()).toSeconds()));
    assertThat(new Split(Lists.reverse(suite), count, new Durations(spent)).hash())
        .isEqualTo(split.hash());
  }

  @Test
  void aLongBenchmarkGetsAShardToItself() {
    Durations earlier =
        new Durations(
            Map.of(
                series("a", 0),
                Duration.ofSeconds(1),
                series("b", 0),
                Duration.ofSeconds(9),
                series("c", 0),
                Duration.ofSeconds(1)));

    Split split =
        new Split(List.of(work("a", 1), work("b", 1), work("c", 1), work("new", 1)), 2, earlier);

    assertThat(Stream.of("a 0", "b 0", "c 0", "new 0").map(split::shardOf))
        .containsExactly(2, 1, 2, 2);
  }

  @Test
  void onlyALongProgramIsTakenApart() {
    Split.Work small = work("small", 2);
    Split.Work large = work("large", 10);

    Split split = new Split(List.of(small, large), 2, Durations.NONE);

    assertThat(small.datasets().stream().map(split::shardOf).distinct()).hasSize(1);
    assertThat(large.datasets().stream().map(split::shardOf).distinct()).hasSize(2);
  }

  @Test
  void aRunTookTheSumOfItsCallsOrItsLeastTime() {
    Run run =
        Fixtures.runOf(
                "one",
                Fixtures.timing("slow", 1e9, 2e9),
                Fixtures.timing("fast", 10),
                Fixtures.failure("failed", "no"))
            .toBuilder()
            .settings(Map.of("minTime", "0.5 s"))
            .build();

    assertThat(Durations.spentIn(run))
        .isEqualTo(
            Map.of(
                Fixtures.series("slow"),
                Duration.ofSeconds(3),
                Fixtures.series("fast"),
                Duration.ofMillis(500)));
  }
}
