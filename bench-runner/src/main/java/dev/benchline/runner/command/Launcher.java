package dev.benchline.runner.command;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.process.Children;
import dev.benchline.runner.process.Processors;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a command to its very end through {@code launcher.c}, since Java cannot wait for a process
 * whose parent has ended.
 */
public final class Launcher {
  /** How much of a command's output the launcher keeps. */
  public static final int KEPT_BYTES = 32 << 20;

  /** The function of {@code launcher.c} in which it does all its own work. */
  static final String OWN_SYMBOL = "benchline_launch";

  private final Path executable;
  private final JobContext job;

  /** Where a command runs. */
  public record Placement(OptionalLong processor, boolean watched) {
    public static final Placement ANYWHERE = new Placement(OptionalLong.empty(), false);

    /** Anywhere, while its threads and processes are watched, which disturbs its time. */
    public static final Placement WATCHED = new Placement(OptionalLong.empty(), true);

    public List<String> options() {
      return watched
          ? List.of("-w")
          : processor.isPresent() ? List.of("-p", Long.toString(processor.getAsLong())) : List.of();
    }

    /**
     * The processors of a busy or virtual machine differ in speed from moment to moment, so a pair
     * shares one if it can.
     */
    public static Placement forPair(boolean fitsOne, RandomGenerator random) {
      List<Long> processors = Processors.allowed();
      return fitsOne
          ? new Placement(OptionalLong.of(processors.get(random.nextInt(processors.size()))), false)
          : ANYWHERE;
    }
  }

  /** What watching a command showed. */
  public enum Parallelism {
    PARALLEL_OR_UNKNOWN,
    THREADS_TAKE_TURNS,
    SINGLE_THREAD
  }

  /**
   * One run. {@code status} is that of the first process to fail, where failures are passed over.
   */
  public record Timing(
      double nanos,
      int status,
      Parallelism parallelism,
      double userNanos,
      double systemNanos,
      double peakBytes) {
    /** Its figures besides the wall time, as metrics of that timing. */
    public List<Measurement> usageBeside(Measurement wall) {
      return List.of(
          beside(wall, Series.USER_TIME, Unit.NANOSECONDS, userNanos),
          beside(wall, Series.SYSTEM_TIME, Unit.NANOSECONDS, systemNanos),
          beside(wall, Series.MEMORY + "peak", Unit.BYTES.noisy(), peakBytes));
    }

    private static Measurement beside(Measurement wall, String metric, Unit unit, double value) {
      return new Measurement(
          wall.series().withMetric(metric),
          wall.machine(),
          unit,
          new Outcome.Measured(Samples.of(value)),
          Map.of());
    }

    @SuppressWarnings("EnumOrdinal") // The launcher reports the place.
    private static Timing parse(String line) {
      double[] figures =
          Splitter.on(' ').splitToStream(line).mapToDouble(Double::parseDouble).toArray();
      return new Timing(
          figures[0],
          (int) figures[1],
          Parallelism.values()[(int) figures[2]],
          figures[3],
          figures[4],
          figures[5]);
    }
  }

  /** Compiles the launcher, unless the store has it. */
  public Launcher(JobContext job) throws BenchmarkFailure {
    this.job = job;
    this.executable = BundledSources.compiled(Launcher.class, "launcher.c", List.of("-O1"), job);
  }

  /**
   * Runs the command once.
   *
   * @param output the file for its standard output; null to read it and drop it
   */
  public Timing time(Command command, Placement placement, @Nullable Path output, Duration limit)
      throws BenchmarkFailure {
    List<String> options = new ArrayList<>(placement.options());
    if (output != null) {
      options.addAll(List.of("-o", output.toString()));
    }
    return time(command, options, limit).get(0);
  }

  /** Runs the command under the options that {@code launcher.c} describes, and gives each run. */
  public List<Timing> time(Command command, List<String> options, Duration limit)
      throws BenchmarkFailure {
    return time(command, options, UnaryOperator.identity(), limit);
  }

  /** The same, with the launcher itself under a tool. */
  public List<Timing> time(
      Command command, List<String> options, UnaryOperator<Command> tool, Duration limit)
      throws BenchmarkFailure {
    Path report = job.workspace().newPath("launch");
    try {
      Children.Finished finished =
          job.children()
              .run(
                  tool.apply(
                      command.under(
                          ImmutableList.<String>builder()
                              .add(executable.toString(), "-r", report.toString())
                              .addAll(options)
                              .add("--")
                              .build())),
                  limit);
      finished.require(
          finished.timedOut() ? Outcome.Cause.TIMEOUT : Outcome.Cause.CRASH, "the command");
      List<Timing> runs = SourceText.read(report).lines().map(Timing::parse).toList();
      for (Timing run : options.contains("-k") ? List.<Timing>of() : runs) {
        new Children.Finished(run.status, false, limit, finished.output())
            .require(Outcome.Cause.CRASH, "a process that the command left in the background");
      }
      return runs;
    } finally {
      Workspace.delete(report);
    }
  }
}
