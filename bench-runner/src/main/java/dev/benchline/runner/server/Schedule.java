package dev.benchline.runner.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** What the kernel has counted of a process with one thread, in nanoseconds. */
record Schedule(long running, long waiting) {
  /** A server that has answered is back in its read within microseconds, if it has a processor. */
  private static final int MOST_LOOKS = 200;

  /**
   * Empty if the process has more threads or a child, or does not come to rest: the counts of a
   * running process are stale.
   */
  static Optional<Schedule> atRest(long process) {
    Path folder = Path.of("/proc", Long.toString(process));
    try {
      for (int look = 0; look < MOST_LOOKS; look++) {
        List<String> status = Files.readAllLines(folder.resolve("status"), ISO_8859_1);
        if (status.stream().anyMatch(line -> line.startsWith("State:\tS"))) {
          boolean isAlone =
              status.contains("Threads:\t1")
                  && Files.readString(folder.resolve("task/" + process + "/children")).isEmpty();
          List<String> counts =
              Splitter.on(' ').splitToList(Files.readString(folder.resolve("schedstat")));
          return isAlone
              ? Optional.of(
                  new Schedule(Long.parseLong(counts.get(0)), Long.parseLong(counts.get(1))))
              : Optional.empty();
        }
        LockSupport.parkNanos(50_000);
      }
      return Optional.empty();
    } catch (IOException notCounted) {
      return Optional.empty();
    }
  }

  /**
   * The part of a call that was spent waiting for a processor. The counts also cover the wait
   * before the call began, so they are held to the part of it in which it did not run.
   */
  double waitedSince(Schedule before, double callNanos) {
    return Math.max(
        0, Math.min((double) (waiting - before.waiting), callNanos - (running - before.running)));
  }
}
