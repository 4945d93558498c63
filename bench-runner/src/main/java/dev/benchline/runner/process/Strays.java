package dev.benchline.runner.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.common.primitives.Longs;
import dev.benchline.core.file.InputPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds the processes that have left their parents, by a mark in the environment that they inherit.
 * A watchdog kills a job's strays when the job ends, even if Benchline itself was killed.
 */
final class Strays implements AutoCloseable {
  static final String VARIABLE = "BENCHLINE_JOB";

  private final String job = UUID.randomUUID().toString();
  private long marks;
  private @Nullable Process watchdog;

  /** The mark for one more child. All have one length, which the layout of its stack depends on. */
  synchronized String newMark() throws IOException {
    if (watchdog == null) {
      String script = Resources.toString(Resources.getResource(Strays.class, "watchdog.sh"), UTF_8);
      // In a session of its own, it outlives a signal to Benchline's whole process group.
      watchdog =
          new ProcessBuilder(
                  "/bin/sh",
                  "-c",
                  "exec $(command -v setsid) /bin/sh -c \"$0\" watchdog \"$1\"",
                  script,
                  job)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
    }
    return String.format(Locale.ROOT, "%s-%08x", job, marks++);
  }

  /**
   * Kills what a child left. Only later processes are looked at; should their ids have wrapped
   * around, the watchdog finds them.
   */
  static void killOf(Process child, String mark) {
    InputPaths.namesIn(Path.of("/proc"))
        .map(Longs::tryParse)
        .filter(id -> id != null && id > child.pid() && isMarked(id, mark))
        .flatMap(id -> ProcessHandle.of(id).stream())
        .forEach(Strays::killTree);
  }

  static void killTree(ProcessHandle process) {
    // They cannot be found once their parent is dead.
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private static boolean isMarked(long id, String mark) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(id), "environ"), ISO_8859_1)
          .contains(VARIABLE + "=" + mark);
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }

  @Override
  public synchronized void close() {
    if (watchdog != null) {
      Children.askToEnd(watchdog, Duration.ofSeconds(10));
    }
  }
}
