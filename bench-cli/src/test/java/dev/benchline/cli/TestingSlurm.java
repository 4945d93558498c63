package dev.benchline.cli;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** A real Slurm that nothing else can reach, and of which nothing outlives {@link #close}. */
final class TestingSlurm implements AutoCloseable {
  private final Path folder;
  private final Process daemons;

  TestingSlurm(Path folder) throws IOException {
    this.folder = folder;
    Stream.of("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare")
        .forEach(Fixtures::installed);
    Fixtures.require(
        new ProcessBuilder("unshare", "--net", "true").start().onExit().join().exitValue() == 0,
        "the right to make namespaces, as root has");
    Path log = folder.resolve("log");
    daemons =
        new ProcessBuilder(
                "unshare",
                "--net",
                "--uts",
                "--mount",
                "--pid",
                "--kill-child",
                Fixtures.CHECKOUT.resolve("bench-cli/src/test/fixtures/slurm/serve").toString(),
                folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Stopwatch watch = Stopwatch.createStarted();
    while (!Files.exists(folder.resolve("ready"))) {
      if (!daemons.isAlive() || watch.elapsed().toMinutes() > 1) {
        close();
        throw new AssertionError("Slurm did not start:\n" + Files.readString(log));
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }

  /** A PATH on which its clients come first. */
  String path() {
    return folder.resolve("bin") + ":" + System.getenv("PATH");
  }

  @CanIgnoreReturnValue
  String run(String commandLine) throws IOException {
    return Fixtures.run(folder, "env", "PATH=" + path(), "sh", "-c", commandLine);
  }

  @Override
  public void close() {
    daemons.destroyForcibly().onExit().join();
  }
}
