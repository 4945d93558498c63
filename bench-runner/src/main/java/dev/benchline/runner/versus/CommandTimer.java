package dev.benchline.runner.versus;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.ShellWords;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.command.Launcher;
import dev.benchline.runner.command.Padding;
import dev.benchline.runner.command.ProcessSubject;
import dev.benchline.runner.probe.ProfilingProbe;
import dev.benchline.runner.probe.Sources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Times typed commands, and runs the commands that belong around them. */
final class CommandTimer implements AutoCloseable {
  private final CommandSettings settings;
  private final JobContext job;
  private final Launcher launcher;
  private final Set<TimedCommand> warm = new HashSet<>();

  /** The command whose set-up is in force. */
  private @Nullable TimedCommand setUp;

  CommandTimer(CommandSettings settings, JobContext job) {
    this.settings = settings;
    this.job = job;
    this.launcher =
        Attempt.of(() -> new Launcher(job))
            .orElse(
                failure -> {
                  throw new BenchlineException(failure.message());
                });
  }

  /**
   * The runs follow each other at once, so there is only one if anything has to come between them.
   */
  List<Launcher.Timing> time(
      TimedCommand command, boolean inShell, Launcher.Placement placement, int runs)
      throws BenchmarkFailure {
    setUp(command);
    for (int warmup = warm.add(command) ? settings.warmups() : 0; warmup > 0; warmup--) {
      launch(
          command, inShell, Launcher.Placement.ANYWHERE, 1, UnaryOperator.identity(), Padding::of);
    }
    return launch(command, inShell, placement, runs, UnaryOperator.identity(), Padding::of);
  }

  /** {@code nanos} is roughly what a run takes. */
  Probe probe(TimedCommand command, boolean inShell, double nanos) {
    ProcessSubject.Runs runs =
        (outside, inside, time) -> {
          setUp(command);
          return launch(
              command,
              inShell,
              Launcher.Placement.ANYWHERE,
              command.runsBackToBack() ? ProcessSubject.runsIn(time, nanos) : 1,
              outside,
              inside);
        };
    return new ProfilingProbe(
        new ProcessSubject(runs, new Sources(null, job.environment().folder())), job);
  }

  /** Two set-ups may well write the same file, so each is run again whenever the other has been. */
  private void setUp(TimedCommand command) throws BenchmarkFailure {
    if (setUp == null
        || !setUp.setup().equals(command.setup())
        || !setUp.cleanup().equals(command.cleanup())) {
      cleanUp();
      warm.clear();
      around(command.setup(), "--setup");
      setUp = command;
    }
  }

  private void cleanUp() throws BenchmarkFailure {
    TimedCommand ended = setUp;
    setUp = null;
    around(ended == null ? "" : ended.cleanup(), "--cleanup");
  }

  @CanIgnoreReturnValue
  private List<Launcher.Timing> launch(
      TimedCommand command,
      boolean inShell,
      Launcher.Placement placement,
      int runs,
      UnaryOperator<Command> outside,
      UnaryOperator<Command> inside)
      throws BenchmarkFailure {
    around(command.prepare(), "--prepare");
    List<String> options = new ArrayList<>(placement.options());
    options.addAll(List.of("-n", Integer.toString(runs)));
    Optional.ofNullable(settings.input()).ifPresent(file -> options.addAll(List.of("-i", file)));
    options.addAll(settings.ignoreFailure() ? List.of("-k") : List.of());
    Path shown = job.workspace().newPath("output");
    options.addAll(
        switch (settings.output()) {
          case "pipe" -> List.of();
          case "null" -> List.of("-d", "/dev/null");
          case "inherit" -> List.of("-o", shown.toString());
          default -> List.of("-d", settings.output());
        });
    try {
      List<Launcher.Timing> timings =
          launcher.time(
              inside.apply(Command.of(words(command.line(), inShell), Map.of())),
              options,
              outside,
              settings.timeout());
      around(command.conclude(), "--conclude");
      return timings;
    } finally {
      if (Files.exists(shown)) {
        TextLines.forEach(new InputFile(shown), job.progress()::note);
      }
      Workspace.delete(shown);
    }
  }

  private List<String> words(String line, boolean inShell) {
    String shell = requireNonNullElse(settings.shell(), inShell ? "default" : "none");
    if (!shell.equals("none")) {
      return ImmutableList.<String>builder()
          .addAll(ShellWords.split(shell.equals("default") ? "sh" : shell))
          .add("-c", line)
          .build();
    }
    // The search along PATH is no part of the command's time.
    List<String> words = new ArrayList<>(ShellWords.split(line));
    job.find(words.get(0), Variant.PLAIN)
        .filter(unused -> !words.get(0).contains("/"))
        .ifPresent(program -> words.set(0, program.toString()));
    return ImmutableList.copyOf(words);
  }

  private void around(String line, String flag) throws BenchmarkFailure {
    if (!line.isBlank()) {
      String shell =
          settings.shell() == null || Set.of("none", "default").contains(settings.shell())
              ? "sh"
              : settings.shell();
      job.children()
          .run(
              Command.of(ShellWords.split(shell), Map.of()).then(List.of("-c", line)),
              settings.timeout())
          .require(Outcome.Cause.ERROR, "the command of " + flag);
    }
  }

  @Override
  public void close() {
    try {
      cleanUp();
    } catch (BenchmarkFailure e) {
      job.progress().note("warning: " + e.getMessage());
    } catch (Cancelled e) {
      job.progress().note("warning: the command of --cleanup was not run");
    }
  }
}
