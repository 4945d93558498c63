package dev.benchline.runner.process;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The processes that a server started and that outlive it. They keep its output open, so that its
 * reader would wait for ever; and that pipe is the only trace of whose they are.
 */
public final class Orphans {
  private final Set<String> pipes;

  /** Call this while the server lives. Where there is no {@code /proc}, none is found. */
  public Orphans(Process server) {
    this.pipes =
        outputsOf(server.toHandle()).filter(target -> target.startsWith("pipe:")).collect(toSet());
  }

  public void kill() {
    ProcessHandle.allProcesses()
        .filter(process -> outputsOf(process).anyMatch(pipes::contains))
        .forEach(ProcessHandle::destroyForcibly);
  }

  private static Stream<String> outputsOf(ProcessHandle process) {
    Path open = Path.of("/proc", Long.toString(process.pid()), "fd");
    try {
      return Stream.of(
              Files.readSymbolicLink(open.resolve("1")), Files.readSymbolicLink(open.resolve("2")))
          .map(Path::toString);
    } catch (IOException goneOrNotOurs) {
      return Stream.empty();
    }
  }
}
