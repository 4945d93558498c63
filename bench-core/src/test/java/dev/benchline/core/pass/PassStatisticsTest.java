package dev.benchline.core.pass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PassStatisticsTest {
  private final AtomicLong now = new AtomicLong();
  private final PassStatistics statistics = PassStatistics.recording(now::get);

  private void run(String pass, long nanos) {
    statistics.time(pass, () -> now.addAndGet(nanos));
  }

  @Test
  void runsAreMergedAndSortedByTimeAndThenByName() {
    statistics.start("pipeline");
    run("dce", 3_000_000);
    run("cse", 4_000_000);
    run("dce", 1_000_000);
    now.addAndGet(8000);
    statistics.end("pipeline");

    assertThat(statistics.runCount()).isEqualTo(4);
    assertThat(statistics.summary().passes())
        .containsExactly(
            PassTime.of("pipeline", PassTime.Kind.PASS, 1, 8000, 8_008_000),
            PassTime.of("cse", PassTime.Kind.PASS, 1, 4e6, 4e6),
            PassTime.of("dce", PassTime.Kind.PASS, 2, 4e6, 4e6));
    assertThat(statistics.summary().text())
        .isEqualTo(
            "Total runtime (ms) of passes: 8.008\nPass name, num runs, time (ms)\ncse, 1, 4\ndce, 2, 4\npipeline, 1, 0.008\n");
  }

  @Test
  void aPassInsideItselfCountsOnce() {
    statistics.start("inline");
    run("inline", 5);
    statistics.end("inline");

    assertThat(statistics.summary().passes())
        .containsExactly(PassTime.of("inline", PassTime.Kind.PASS, 2, 5, 5));
  }

  @Test
  void misuseNamesTheOpenPass() {
    assertThatThrownBy(() -> statistics.end("cse")).hasMessageContaining("no pass is open");
    statistics.start("fusion");

    assertThatThrownBy(() -> statistics.end("cse"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("fusion");
    assertThatThrownBy(statistics::summary).hasMessageContaining("fusion");
  }

  @Test
  void aPassThatThrowsIsRecordedAsFailedAndLeavesNothingOpen() {
    assertThatThrownBy(
            () ->
                statistics.time(
                    "outer",
                    () -> {
                      statistics.start("inner");
                      throw new ArithmeticException();
                    }))
        .isInstanceOf(ArithmeticException.class);

    assertThat(statistics.summary().failures()).isEqualTo(Map.of("inner", 1L, "outer", 1L));
  }

  @Test
  void eachThreadHasItsOwnNesting() {
    PassStatistics shared = PassStatistics.recording();
    List<Thread> threads =
        Stream.generate(
                () ->
                    new Thread(
                        () ->
                            IntStream.range(0, 1000)
                                .forEach(
                                    i ->
                                        shared.time("outer", () -> shared.time("inner", () -> i)))))
            .limit(4)
            .toList();
    threads.forEach(Thread::start);
    threads.forEach(Uninterruptibles::joinUninterruptibly);

    assertThat(shared.summary().passes())
        .hasSize(2)
        .allMatch(pass -> pass.runs().getAsLong() == 4000 && pass.selfNanos() >= 0);
  }

  @Test
  void theStatisticsThatAreOffAllocateNothing() {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    PassStatistics none = PassStatistics.none();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 100_000; i++) {
      none.start("a");
      none.end("b");
      none.open("c").close();
    }

    // Less than a byte for each round leaves room for loading classes.
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
    assertThat(none.runCount()).isZero();
  }
}
