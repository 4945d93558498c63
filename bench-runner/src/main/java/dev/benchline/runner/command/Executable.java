package dev.benchline.runner.command;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Toolchain;
import dev.benchline.core.result.Unit;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.plan.Checkout;
import dev.benchline.runner.plan.CommandDefinition;
import dev.benchline.runner.plan.ProjectShell;
import dev.benchline.runner.plan.SuiteSettings;
import dev.benchline.runner.probe.ProfilingProbe;
import dev.benchline.runner.probe.ProfilingTarget;
import dev.benchline.runner.probe.Sources;
import dev.benchline.runner.server.CacheEvictor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An external command of one checkout, under one variant. */
public final class Executable {
  private static final ImmutableList<String> INHERITED =
      ImmutableList.of(
          "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "RUSTFLAGS", "GOFLAGS");

  private final CommandDefinition command;
  private final Variant variant;
  private final SuiteSettings suite;
  private final JobContext job;
  private final String machine;
  private final CommandBuild build;
  private final boolean isCompared;
  private @Nullable Launcher launcher;
  private boolean singleThreaded;
  private double latestNanos;

  public Executable(
      CommandDefinition command,
      Variant variant,
      SuiteSettings suite,
      Checkout checkout,
      JobContext job) {
    this.command = command;
    this.variant = variant;
    this.suite = suite;
    this.job = job;
    this.isCompared = checkout.use() == Checkout.Use.COMPARED;
    this.machine = suite.machine().name();
    this.build = new CommandBuild(command, variant, checkout, suite);
  }

  public String name() {
    return command.name();
  }

  /** The command-line words that select it. One that was typed is among the options already. */
  public List<String> selection() {
    return command.isTyped() ? List.of() : List.of(name());
  }

  /** Whether its timings are read from its output, and so are means of its own loops. */
  public boolean timesItself() {
    return !command.results().isEmpty();
  }

  /**
   * What may make this run otherwise than {@code base} does. Empty if they differ in more than
   * their files.
   */
  public Optional<TreeDifference> differenceFrom(Executable base) {
    return command.run().equals(base.command.run())
            && command.results().equals(base.command.results())
            && variant.equals(base.variant)
            && Stream.of(this, base).allMatch(side -> Attempt.of(side.build::get).failure() == null)
        ? TreeDifference.of(base.build.tree(), build.tree())
        : Optional.empty();
  }

  public Duration timeout() {
    return suite.timeout();
  }

  public CommandBuild build() {
    return build;
  }

  public Toolchain toolchain() {
    return toolchain(Series.COMMAND_BACKEND, "", variant);
  }

  static Toolchain toolchain(String backend, String version, Variant variant) {
    Map<String, String> environment = variant.variables(INHERITED);
    environment.putAll(
        Maps.filterKeys(ProjectShell.variables(variant), name -> !name.startsWith("BENCHLINE_")));
    return new Toolchain(
        backend,
        variant.name(),
        version,
        "",
        variant.flags(),
        variant.serverOptions(),
        environment,
        "");
  }

  /** Makes all that running it needs. */
  @CanIgnoreReturnValue
  public Launcher prepare() throws BenchmarkFailure {
    var unused = build.get();
    launcher = launcher == null ? new Launcher(job) : launcher;
    return launcher;
  }

  /** Runs one process. Each measurement has one sample, or is a failure. */
  public List<Measurement> sample() {
    return sample(Launcher.Placement.ANYWHERE);
  }

  public List<Measurement> sample(Launcher.Placement placement) {
    return Attempt.of(() -> run(placement))
        .orElse(failure -> List.of(whole(job.attributable(failure))));
  }

  /** Whether a process that was watched did one thing at a time. */
  public boolean isSingleThreaded() {
    return singleThreaded;
  }

  private List<Measurement> run(Launcher.Placement placement) throws BenchmarkFailure {
    ProjectShell shell = build.get();
    Path printed = job.workspace().newPath("output");
    Path written = job.workspace().newPath("results.json");
    try {
      Command process =
          shell
              .command(command.run(), Variant::serverOptions)
              .with(Map.of("BENCHLINE_RESULTS", written.toString()));
      CacheEvictor.evictFor(process, false, job);
      Launcher.Timing timing =
          prepare()
              .time(
                  Padding.of(process),
                  placement,
                  command.results().isEmpty() ? null : printed,
                  suite.timeout());
      latestNanos = timing.nanos();
      singleThreaded |= timing.parallelism() == Launcher.Parallelism.SINGLE_THREAD;
      List<Measurement> measured =
          command.results().isEmpty()
              ? timedWhole(timing)
              : Files.exists(written) ? read(written) : readPrinted(printed);
      return measured.stream()
          .map(one -> one.withDetail(Measurement.INPUT, build.inputHash()))
          .toList();
    } catch (BenchmarkFailure e) {
      throw shell.files().explained(e);
    } finally {
      Workspace.delete(printed);
      Workspace.delete(written);
    }
  }

  /** Empty if it times itself, since then only a part of its process is measured. */
  public Optional<Probe> probe() {
    return Attempt.of(build::get)
        .ifSucceeded()
        .filter(unused -> !timesItself())
        .map(
            shell ->
                new ProfilingProbe(
                    new ProcessSubject(
                        (outside, inside, time) ->
                            prepare()
                                .time(
                                    inside.apply(
                                        shell
                                            .command(command.run(), Variant::serverOptions)
                                            .with(Map.of("BENCHLINE_RESULTS", "/dev/null"))),
                                    List.of(
                                        "-n",
                                        Integer.toString(ProcessSubject.runsIn(time, latestNanos))),
                                    outside,
                                    suite.timeout().multipliedBy(ProfilingTarget.SLOWER)),
                        new Sources(shell.files().top(), shell.files().root())),
                    job));
  }

  private List<Measurement> readPrinted(Path file) throws BenchmarkFailure {
    if (file.toFile().length() < Launcher.KEPT_BYTES) {
      return read(file);
    }
    String cut =
        "only the first " + (Launcher.KEPT_BYTES >> 20) + " MiB of the command's output are read";
    try {
      return read(file).stream().map(one -> one.withNotes(List.of(cut))).toList();
    } catch (BenchmarkFailure e) {
      throw new BenchmarkFailure(
          Outcome.Cause.FLOOD,
          cut
              + ", and they hold no whole results; print less, or write the results to $BENCHLINE_RESULTS");
    }
  }

  private List<Measurement> read(Path file) throws BenchmarkFailure {
    List<Run> runs;
    try {
      runs =
          command.results().equals("auto")
              ? suite.resultFiles().read(file)
              : suite.resultFiles().read(file, command.results());
    } catch (BenchlineException e) {
      throw new BenchmarkFailure(
          Outcome.Cause.ERROR,
          String.valueOf(e.getMessage()).replace(file.toString(), "the command's output"));
    }
    List<Measurement> measurements =
        Run.merge(runs).measurements().stream()
            .filter(
                one ->
                    suite.datasets().matches(one.series().label())
                        && suite.picks(one.series().label()))
            .map(this::asOneSample)
            .toList();
    if (measurements.isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.DATA,
          "none of the command's results is named "
              + suite.datasets()
              + (suite.filter() == null ? "" : " and matches " + suite.filter()));
    }
    return measurements;
  }

  /** Repetitions inside one process share its luck, so their median is a single sample. */
  private Measurement asOneSample(Measurement read) {
    Series series =
        new Series(
            name(),
            read.series().label(),
            Series.COMMAND_BACKEND,
            variant.name(),
            read.series().metric());
    Outcome outcome =
        read.median().isPresent()
            ? new Outcome.Measured(Samples.of(read.median().getAsDouble()))
            : read.outcome();
    return new Measurement(series, machine, read.unit(), outcome, Map.of());
  }

  private Measurement whole(Outcome outcome) {
    return new Measurement(
        new Series(name(), "", Series.COMMAND_BACKEND, variant.name(), Series.TIME),
        machine,
        Unit.NANOSECONDS,
        outcome,
        Map.of());
  }

  /** Outside pairs, CPU times and resident memory vary too much to be judged. */
  private List<Measurement> timedWhole(Launcher.Timing timing) {
    Measurement wall = whole(new Outcome.Measured(Samples.of(timing.nanos())));
    return !isCompared
        ? List.of(wall)
        : Stream.concat(Stream.of(wall), timing.usageBeside(wall).stream()).toList();
  }
}
