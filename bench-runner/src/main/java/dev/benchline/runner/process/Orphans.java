package dev.benchline.runner.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The processes that a server started and that outlive it. They keep its output open, so that its
 * reader would wait for ever; and that pipe is the only trace of whose they are.
 */
public final class Orphans {
  private final Optional<Path> pipe;

  /** Call this while the server lives. Where there is no {@code /proc}, none is found. */
  public Orphans(Process server) {
    this.pipe = outputOf(server.toHandle());
  }

  public void kill() {
    if (pipe.isPresent() && pipe.get().toString().startsWith("pipe:")) {
      ProcessHandle.allProcesses()
          .filter(process -> outputOf(process).equals(pipe))
          .forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static Optional<Path> outputOf(ProcessHandle process) {
    try {
      return Optional.of(
          Files.readSymbolicLink(Path.of("/proc", Long.toString(process.pid()), "fd/1")));
    } catch (IOException goneOrNotOurs) {
      return Optional.empty();
    }
  }
}
