package dev.benchline.runner.exec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import com.google.common.primitives.Longs;
import dev.benchline.core.Executor;
import dev.benchline.core.LocalExecutor;
import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the processes that have left their parents, by a mark in the environment that they inherit.
 * A watchdog kills those of a job when the job ends, even if Benchline itself was killed.
 */
public final class EscapedProcesses implements AutoCloseable {
  static final String MARK = "BENCHLINE_JOB";

  private final Executor executor;
  private final String job = UUID.randomUUID().toString();
  private long marks;
  private @Nullable Process watchdog;

  EscapedProcesses(Executor executor) {
    this.executor = executor;
  }

  /** The mark for one more child. All have one length, which the layout of its stack depends on. */
  synchronized String newMark() throws IOException {
    if (watchdog == null) {
      watchdog =
          startDetached(
              executor, BundledSources.text(EscapedProcesses.class, "watchdog.sh"), List.of(job));
    }
    return String.format(Locale.ROOT, "%s-%08x", job, marks++);
  }

  /** Starts a script in a session of its own, where it outlives Benchline and its process group. */
  public static Process startDetached(Executor executor, String script, List<String> arguments)
      throws IOException {
    return executor.start(
        new ProcessBuilder(
                Command.of(
                        List.of(
                            "/bin/sh",
                            "-c",
                            "exec $(command -v setsid) /bin/sh -c \"$0\" benchline \"$@\"",
                            script),
                        Map.of())
                    .then(arguments)
                    .words())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD));
  }

  /**
   * Kills what a child left. Only later processes are looked at; should their ids have wrapped
   * around, the watchdog finds them.
   */
  static void killMarked(Process child, String mark) {
    InputPaths.namesIn(Path.of("/proc"))
        .map(Longs::tryParse)
        .filter(id -> id != null && id > child.pid() && !mark.isEmpty() && isMarked(id, mark))
        .flatMap(id -> ProcessHandle.of(id).stream())
        .forEach(LocalExecutor::killTree);
  }

  private static boolean isMarked(long id, String mark) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(id), "environ"), ISO_8859_1)
          .contains(MARK + "=" + mark);
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }

  /**
   * Gives what kills the processes that keep a server's output open after its death, for which its
   * reader would wait for ever. Call this while the server lives.
   */
  public static Runnable killerOfWritersBeside(Process server) {
    Set<String> pipes =
        outputsOf(server.pid()).filter(target -> target.startsWith("pipe:")).collect(toSet());
    return () ->
        ProcessHandle.allProcesses()
            .filter(process -> outputsOf(process.pid()).anyMatch(pipes::contains))
            .forEach(ProcessHandle::destroyForcibly);
  }

  private static Stream<String> outputsOf(long id) {
    Path open = Path.of("/proc", Long.toString(id), "fd");
    try {
      return Stream.of(
              Files.readSymbolicLink(open.resolve("1")), Files.readSymbolicLink(open.resolve("2")))
          .map(Path::toString);
    } catch (IOException goneOrNotOurs) {
      return Stream.empty();
    }
  }

  @Override
  public synchronized void close() {
    if (watchdog != null) {
      ProcessSupervisor.askToEnd(watchdog, Duration.ofSeconds(10));
    }
  }
}
