package dev.benchline.core.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardsTest {
  private static Run shard(String which, String benchmark) {
    return Fixtures.runOf(benchmark, Fixtures.timing(benchmark, 1)).toBuilder()
        .revision(Revision.label("v1"))
        .toolchains(
            List.of(new Toolchain("c", "", "gcc 12", "", List.of(), List.of(), Map.of(), "")))
        .settings(Coverage.settings(Shard.parse(which), "split"))
        .build();
  }

  private static Run joined(Run... parts) {
    return Iterables.getOnlyElement(Shards.joined(List.of(parts)));
  }

  @Test
  void theJoinedRunIsTheSameInAnyOrder() {
    Run whole = joined(shard("1/2", "b"), shard("2/2", "a"));

    assertThat(whole)
        .isEqualTo(joined(shard("2/2", "a"), shard("1/2", "b"), shard("1/2", "b")))
        .isEqualTo(joined(whole));
    assertThat(whole.measurements())
        .extracting(one -> one.series().benchmark())
        .containsExactly("a", "b");
    assertThat(whole.interrupted()).isFalse();
    assertThat(whole.warnings()).isEmpty();
  }

  @Test
  void missingAndInterruptedShardsAreNamed() {
    Run whole =
        joined(
            shard("2/9", "a"),
            shard("3/9", "b").toBuilder().interrupted(true).build(),
            shard("4/9", "c"));

    assertThat(whole.interrupted()).isTrue();
    assertThat(whole.warnings())
        .containsExactly("shards 1/9, 3/9, 5/9 to 9/9 are missing or unfinished");
    assertThat(whole.measurements()).hasSize(3);
  }

  @Test
  void aLateShardCompletesARunThatLackedIt() {
    Run whole = joined(joined(shard("1/3", "a"), shard("3/3", "c")), joined(shard("2/3", "b")));

    assertThat(whole.interrupted()).isFalse();
    assertThat(whole.warnings()).isEmpty();
  }

  @Test
  void aRetryReplacesTheEarlierAttempt() {
    Run failed =
        shard("1/1", "a").toBuilder()
            .measurements(List.of(Fixtures.failure("a", "no")))
            .started(Instant.EPOCH)
            .build();

    Run whole = joined(shard("1/1", "a"), failed);

    assertThat(whole.hasFailures()).isFalse();
    assertThat(whole.warnings())
        .containsExactly("shard 1/1 was measured more than once; the latest counts");
  }

  @Test
  void shardsOfAnotherRevisionOrSplitDoNotFillAGap() {
    Run plain = Fixtures.runOf("plain");
    Run otherRevision = shard("2/2", "b").toBuilder().revision(Revision.label("v2")).build();
    Run otherSplit =
        shard("2/2", "c").toBuilder().settings(Coverage.settings(new Shard(2, 2), "other")).build();

    List<Run> runs = Shards.joined(List.of(plain, shard("1/2", "a"), otherRevision, otherSplit));

    assertThat(runs).hasSize(4).startsWith(plain);
    assertThat(runs.subList(1, 4))
        .allSatisfy(
            run ->
                assertThat(run.warnings().toString())
                    .contains("is missing", "do not belong together"));
  }

  @Test
  void measurementsKeepTheirMachinesAndOneNameForUnlikeOnesIsDoubted() {
    Run elsewhere = shard("2/2", "b").attributedTo(Revision.label("v1"), "other");
    Run impostor =
        shard("2/2", "b").toBuilder()
            .machine(new Machine("box", "Another processor", 2, "Linux"))
            .build();

    assertThat(joined(shard("1/2", "a"), elsewhere).measurements())
        .extracting(Measurement::machine)
        .containsExactly("box", "other");
    assertThat(joined(shard("1/2", "a"), impostor).warnings())
        .singleElement()
        .asString()
        .contains("unlike machines share the name box");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "2", "0/2", "3/2", "1/0", "-1/2", "1/2/3", "1/10001", "1/99999999999"})
  void whatIsNoShardIsRefused(String text) {
    assertThatThrownBy(() -> Shard.parse(text))
        .isInstanceOf(BenchlineException.class)
        .hasMessageContaining("shard");
  }
}
