package dev.benchline.runner.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.benchline.core.Hashes;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.process.Children;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a command to its very end through {@code launcher.c}, since Java cannot wait for a process
 * whose parent has ended.
 */
public final class Launcher {
  /** How much of a command's output the launcher keeps. */
  static final int KEPT_BYTES = 32 << 20;

  private static final String SOURCE = "launcher.c";

  private final Path executable;
  private final JobContext job;

  /** Where a command runs. */
  public record Placement(String word) {
    public static final Placement ANYWHERE = new Placement("any");

    /** Anywhere, while its threads and processes are watched, which disturbs its time. */
    public static final Placement WATCHED = new Placement("watch");

    public static Placement on(long processor) {
      return new Placement(Long.toString(processor));
    }
  }

  /** {@code singleThreaded} is false unless it was watched. */
  record Timing(
      double nanos,
      double userNanos,
      double systemNanos,
      double peakBytes,
      boolean singleThreaded) {}

  /** Compiles the launcher, unless the store has it. */
  Launcher(JobContext job) throws BenchmarkFailure {
    this.job = job;
    String source = source();
    Tools.Maker compile =
        folder -> {
          Path cc =
              Stream.of("cc", "gcc", "clang")
                  .flatMap(name -> job.find(name, Variant.PLAIN).stream())
                  .findFirst()
                  .orElseThrow(
                      () ->
                          new BenchmarkFailure(
                              Outcome.Cause.TOOLCHAIN,
                              "timing a command needs a C compiler. Install one (Debian: apt install gcc)"));
          Files.writeString(folder.resolve(SOURCE), source);
          job.ask(
              new Command(
                  List.of(cc.toString(), "-O1", SOURCE, "-o", "launcher"), folder, Map.of()));
        };
    this.executable =
        job.cached(Hashes.of(source, System.getProperty("os.arch")), compile).resolve("launcher");
  }

  private static String source() {
    try {
      return Resources.toString(Resources.getResource(Launcher.class, SOURCE), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Runs the command once.
   *
   * @param output the file for its standard output; null to read it and drop it
   */
  Timing time(Command command, Placement placement, @Nullable Path output, Duration limit)
      throws BenchmarkFailure {
    Path report = job.workspace().newPath("launch");
    try {
      Children.Finished finished =
          job.children()
              .run(
                  command.under(
                      List.of(
                          executable.toString(),
                          report.toString(),
                          output == null ? "" : output.toString(),
                          placement.word())),
                  limit);
      finished.require(
          finished.timedOut() ? Outcome.Cause.TIMEOUT : Outcome.Cause.CRASH, "the command");
      List<String> figures = Splitter.on(' ').splitToList(SourceText.read(report).strip());
      new Children.Finished(Integer.parseInt(figures.get(1)), false, limit, finished.output())
          .require(Outcome.Cause.CRASH, "a process that the command left in the background");
      return new Timing(
          Double.parseDouble(figures.get(0)),
          Double.parseDouble(figures.get(3)),
          Double.parseDouble(figures.get(4)),
          Double.parseDouble(figures.get(5)),
          figures.get(2).equals("1"));
    } finally {
      Workspace.delete(report);
    }
  }
}
