package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Environment;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Progress;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.benchmark.Launcher;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.build.JobContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the launcher says of real processes that wait for a processor. No test here compares two
 * times: each holds the corrected one to a floor that no load can lower.
 */
@Tag("long")
@Timeout(120)
class WaitsIT {
  private static final String WORK =
      """
      #define _GNU_SOURCE
      #include <fcntl.h>
      #include <pthread.h>
      #include <string.h>
      #include <sys/file.h>
      #include <time.h>
      #include <unistd.h>
      static void *spin(void *unused) {
        for (struct timespec t = {0}; t.tv_nsec < 12000000 && !t.tv_sec;) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
        return unused;
      }
      static void *nap(void *unused) { return usleep(20000), unused; }
      int main(int argc, char **argv) {
        char byte;
        pthread_t other;
        if (!strcmp(argv[1], "sleep")) nap(0);
        if (!strcmp(argv[1], "read") && read(open("fifo", O_RDONLY), &byte, 1) != 1) return 1;
        if (!strcmp(argv[1], "lock")) { int file = open("lock", O_RDONLY); unlink("held"); flock(file, LOCK_EX); }
        if (strstr(argv[1], "thread")) pthread_create(&other, 0, argv[1][0] == 't' ? spin : nap, 0);
        spin(0);
        if (strstr(argv[1], "thread")) pthread_join(other, 0);
        return 0;
      }
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void build() throws IOException {
    Fixtures.write(folder.resolve("work.c"), WORK);
    Fixtures.run(folder, Fixtures.installed("gcc").toString(), "work.c", "-pthread", "-o", "work");
    Fixtures.run(folder, "sh", "-c", "mkfifo fifo; touch lock");
  }

  /** Runs it on one processor, which a busy loop wants too. */
  private static Launcher.Timing underLoad(String line, String beside) throws Exception {
    String processor = Environment.PROCESS.executor().processors().get(0).toString();
    Process rival =
        new ProcessBuilder("taskset", "-c", processor, "sh", "-c", beside + "\nwhile :; do :; done")
            .directory(folder.toFile())
            .start();
    try (JobContext job =
        new JobContext(
            new Store(folder.resolve("store")), new Progress() {}, Environment.PROCESS)) {
      Launcher.compile(job);
      Launcher.compileGuard(job);
      while (beside.contains("held") && !Files.exists(folder.resolve("held"))) {
        Thread.sleep(1);
      }
      return new Launcher(
              new Command(List.of("sh", "-c", line), folder, Map.of()),
              line,
              Duration.ofMinutes(1),
              job)
          .at(new Placement(OptionalLong.of(Long.parseLong(processor)), false))
          .followingScripts()
          .time()
          .get(0);
    } finally {
      rival.destroyForcibly().waitFor();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          exec ./work spin @ 12 @ :
          exec ./work sleep @ 32 @ :
          ./work spin; ./work sleep; : @ 44 @ :
          exec ./work read @ 100 @ (sleep 0.3; echo) > fifo &
          exec ./work lock @ 100 @ flock lock sh -c 'touch held; while [ -e held ]; do sleep 0.001; done; sleep 0.3' &
          """)
  void aSleepALockAndInputCountInFull(String line, double leastMillis, String beside)
      throws Exception {
    Launcher.Timing run = underLoad(line, beside);

    assertThat(run.waitedNanos()).isPresent();
    assertThat(run.nanos() - run.waitedNanos().orElseThrow()).isGreaterThan(0.9e6 * leastMillis);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exec ./work thread",
        "exec ./work sleeping-thread",
        "./work spin & ./work spin; wait",
        "sleep 0.02 & exec ./work spin",
        "./work spin | ./work spin"
      })
  void whereItMayHaveWaitedForItselfTheWallTimeStands(String line) throws Exception {
    assertThat(underLoad(line, ":").waitedNanos()).isEmpty();
  }
}
