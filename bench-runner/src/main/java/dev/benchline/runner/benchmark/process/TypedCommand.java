package dev.benchline.runner.benchmark.process;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.ShellWords;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Instance;
import dev.benchline.runner.benchmark.Launcher;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Exits;
import dev.benchline.runner.exec.Finished;
import dev.benchline.runner.probe.Sources;
import dev.benchline.runner.server.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A command of {@code vs}. A sample is a block of runs with the command's own set-up, warm-up and
 * clean-up around it, so that no command meets the state that another has left.
 */
public final class TypedCommand extends ProcessBenchmark {
  /**
   * Starting the launcher takes about this long, so shorter commands are run several times by each.
   */
  private static final double NANOS_PER_BLOCK = 10e6;

  private static final int MOST_RUNS = 15;

  /**
   * A first run that takes this many times as long as the next has paid for the other command's
   * state.
   */
  private static final double COLD = 1.1;

  /**
   * Once every command has started warm this often after another, blocks need no warm-up of their
   * own.
   */
  private static final int WARM_STARTS = 2;

  private final CommandLines lines;
  private final CommandSettings settings;
  private final Group group;
  private final Set<String> warnings = new LinkedHashSet<>();
  private double hookNanos;
  private int warmStarts;
  private int runsMade;
  private int warmUpsMade;

  /**
   * The commands that are compared with one base. If one needs a shell all get one, so that its
   * start is on every side.
   */
  private static final class Group {
    private final boolean needsShell;
    private @Nullable TypedCommand latest;
    private boolean warmsUp;

    Group(List<CommandLines> all) {
      needsShell = all.stream().anyMatch(CommandLines::needsShell);
    }
  }

  private TypedCommand(
      CommandLines lines, CommandSettings settings, Group group, String machine, JobContext job) {
    super(lines.series(), machine, job);
    this.lines = lines;
    this.settings = settings;
    this.group = group;
    if ("none".equals(settings.shell())) {
      lines
          .shellSyntax()
          .ifPresent(
              word ->
                  warnings.add(
                      "there is no shell, so "
                          + word
                          + " in "
                          + lines.name()
                          + " is given to the program as an argument; drop -N, or use --input for a file"));
    }
  }

  public static List<Benchmark> group(
      List<CommandLines> all, CommandSettings settings, String machine, JobContext job) {
    try {
      Launcher.compile(job);
      Launcher.compileGuard(job);
    } catch (BenchmarkFailure e) {
      throw new BenchlineException(e.outcome().message(), e);
    }
    Group group = new Group(all);
    return all.stream()
        .<Benchmark>map(lines -> new TypedCommand(lines, settings, group, machine, job))
        .toList();
  }

  @Override
  public Instance open(Placement placement, Benchmark partner) {
    // Both sides of a pair warm up, or neither does.
    group.warmsUp =
        !partner.equals(this)
            && settings.warmups() == 0
            && Math.min(warmStarts, ((TypedCommand) partner).warmStarts) < WARM_STARTS;
    return super.open(placement, partner);
  }

  /** Where the hooks take long, more runs cost little. */
  @Override
  int runsBeside(ProcessBenchmark partner) {
    TypedCommand other = (TypedCommand) partner;
    double nanos =
        Math.max(
            runsBackToBack() && other.runsBackToBack() ? NANOS_PER_BLOCK : 0,
            Math.max(hookNanos, other.hookNanos) / 2);
    return (int)
        Doubles.constrainToRange(nanos / Math.max(latestNanos, other.latestNanos), 1, MOST_RUNS);
  }

  @Override
  List<Launcher.Timing> launch(int runs, Consumer<Launcher> timed) throws BenchmarkFailure {
    boolean isAfterAnother = !equals(group.latest);
    group.latest = this;
    List<Launcher.Timing> timings = new ArrayList<>();
    followedBy(
        lines.cleanup(),
        "--cleanup",
        () -> {
          Stopwatch setUp = Stopwatch.createStarted(job.executor().ticker());
          hook(lines.setup(), "--setup");
          hookNanos = lines.setup().isBlank() ? 0 : (double) setUp.elapsed().toNanos();
          List<Launcher.Timing> warmUps = new ArrayList<>();
          for (int i = group.warmsUp ? 1 : settings.warmups(); i > 0; i--) {
            warmUps.addAll(
                run(Map.of("HYPERFINE_ITERATION", "warmup-" + warmUpsMade++), launcher -> {}));
          }
          int atOnce = runsBackToBack() ? runs : 1;
          while (timings.size() < runs) {
            timings.addAll(
                run(
                    Map.of(),
                    timed.andThen(launcher -> launcher.times(atOnce).numberedFrom(runsMade))));
            runsMade += atOnce;
          }
          if (group.warmsUp
              && isAfterAnother
              && warmUps.get(0).nanos() < COLD * timings.get(0).nanos()) {
            warmStarts++;
          }
        });
    return timings;
  }

  private List<Launcher.Timing> run(Map<String, String> variables, Consumer<Launcher> more)
      throws BenchmarkFailure {
    Launcher launcher =
        new Launcher(Command.of(words(), variables), lines.line(), settings.timeout(), job)
            .leavingWorkRunning()
            .ignoring(settings.ignoredStatuses());
    Optional.ofNullable(settings.input()).ifPresent(launcher::readingFrom);
    Path shown = job.workspace().newPath("output");
    switch (settings.output()) {
      case "pipe" -> {}
      case "null" -> launcher.writingTo("/dev/null");
      case "inherit" -> launcher.copyingOutputTo(shown);
      default -> launcher.writingTo(settings.output());
    }
    more.accept(launcher);
    hook(lines.prepare(), "--prepare");
    List<Launcher.Timing> timings = new ArrayList<>();
    try {
      followedBy(lines.conclude(), "--conclude", () -> timings.addAll(launcher.time()));
    } finally {
      if (Files.exists(shown)) {
        TextLines.forEach(new InputFile(shown), job.progress()::note);
      }
      Workspace.delete(shown);
    }
    timings.forEach(this::warnOf);
    return timings;
  }

  private void warnOf(Launcher.Timing run) {
    if (run.status() != 0) {
      warnings.add(lines.name() + " " + Exits.describe(run.status()) + ", which is ignored");
    }
    if (run.leftWorkRunning()) {
      warnings.add(
          lines.name()
              + " left work running, which is not in its time"
              + (lines.conclude().isBlank()
                  ? " and may disturb later runs; stop it with --conclude"
                  : ""));
    }
  }

  private List<String> words() {
    if (isInShell()) {
      return inShell(lines.line()).words();
    }
    // The search along PATH is no part of the command's time.
    List<String> words = new ArrayList<>(ShellWords.split(lines.line()));
    job.find(words.get(0), Variant.PLAIN)
        .filter(unused -> !words.get(0).contains("/"))
        .ifPresent(program -> words.set(0, program.toString()));
    return words;
  }

  private boolean isInShell() {
    return settings.shell() == null ? group.needsShell : !settings.shell().equals("none");
  }

  private Command inShell(String line) {
    String shell =
        settings.shell() == null || Set.of("none", "default").contains(settings.shell())
            ? "sh"
            : settings.shell();
    return Command.of(ShellWords.split(shell), Map.of()).then(List.of("-c", line));
  }

  private void hook(String line, String flag) throws BenchmarkFailure {
    if (!line.isBlank()) {
      job.processes()
          .run(inShell(line), settings.timeout(), "the command of " + flag)
          .require(Outcome.Cause.ERROR, "the command of " + flag);
    }
  }

  /**
   * Runs the hook after the work, also if that fails or is stopped. The work's own failure wins.
   */
  private void followedBy(String line, String flag, Session.Step work) throws BenchmarkFailure {
    String name = "the command of " + flag;
    Finished hook = null;
    try {
      work.run();
    } finally {
      if (!line.isBlank()) {
        hook = job.processes().cleanUp(inShell(line), settings.timeout(), name);
      }
    }
    if (hook != null) {
      hook.require(Outcome.Cause.ERROR, name);
    }
  }

  @Override
  boolean runsBackToBack() {
    return (lines.prepare() + lines.conclude()).isBlank();
  }

  @Override
  boolean hasPipe() {
    return isInShell() && lines.line().contains("|");
  }

  @Override
  Sources sources() {
    return new Sources(null, job.environment().folder());
  }

  /** The options of the command that repeats it hold all its commands. */
  @Override
  public List<String> selection(Series timing) {
    return List.of();
  }

  @Override
  public List<String> warningsBeside(Benchmark base) {
    return List.copyOf(Sets.union(((TypedCommand) base).warnings, warnings));
  }

  @Override
  public Variant variant() {
    return Variant.PLAIN;
  }
}
