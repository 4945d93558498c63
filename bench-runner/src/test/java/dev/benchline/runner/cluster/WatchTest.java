package dev.benchline.runner.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import dev.benchline.core.Progress;
import dev.benchline.core.result.Shard;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchTest {
  private static final Shard FIRST = new Shard(1, 2);
  private static final Shard SECOND = new Shard(2, 2);

  private final List<List<Shard>> submitted = new ArrayList<>();
  private Submission submission;
  private Watch watch;

  @BeforeEach
  void submitTwoAndFinishTheFirst(@TempDir Path folder) throws IOException {
    submission =
        Submission.create(
            new Store(folder), folder, List.of("benchline", "run"), 2, new SlurmOptions());
    watch =
        new Watch(submission, shards -> Boolean.toString(submitted.add(shards)), Progress.SILENT);
    watch.update(Map.of());
    Fixtures.write(submission.result(FIRST), "");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7|2|NODE_FAIL|n1|NodeDown",
        "7|2|PREEMPTED|n1|None",
        "7|2|OUT_OF_MEMORY|n1|None",
        ""
      })
  void aLostTaskGetsThreeAttempts(String listing) {
    IntStream.range(0, 3).forEach(look -> watch.update(Task.latestIn(listing)));

    assertThat(submitted).containsExactly(List.of(FIRST, SECOND), List.of(SECOND), List.of(SECOND));
    assertThat(watch.isOver()).isTrue();
    assertThat(watch.collected().problems())
        .singleElement()
        .asString()
        .contains("shard 2/2 was lost 3 times", "check that the nodes can write");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7|2|REQUEUED||None",
        "7|2|COMPLETED|n1|None",
        "7|2|A_NEW_STATE||None",
        "9|2|FAILED|n1|None\n1|2|PENDING||Priority"
      })
  void aTaskThatMayYetShowAResultIsWaitedFor(String listing) {
    watch.update(Task.latestIn(listing));

    assertThat(submitted).hasSize(1);
    assertThat(watch.isOver()).isFalse();
  }

  @Test
  void aTaskAtItsTimeLimitIsNotRepeatedAndWhatItFinishedCounts() throws IOException {
    Fixtures.write(submission.unfinishedResult(SECOND), "");

    watch.update(Task.latestIn("7|2|TIMEOUT|n1|TimeLimit"));

    assertThat(submitted).hasSize(1);
    assertThat(watch.collected().files())
        .containsExactly(submission.result(FIRST), submission.unfinishedResult(SECOND));
    assertThat(watch.collected().problems()).singleElement().asString().contains("--time-limit");
  }
}
