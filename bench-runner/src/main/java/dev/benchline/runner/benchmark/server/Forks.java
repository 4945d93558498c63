package dev.benchline.runner.benchmark.server;

import com.google.common.collect.Maps;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.server.Conversation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Starts a Python server as a fork of a parent that has imported its framework. {@code
 * benchline_fork.py} does the work.
 */
public final class Forks {
  private static final Duration STARTING = Duration.ofMinutes(10);
  private static final int SCRIPT = 2;

  /** These are read only after the fork, so the sides may differ in them. */
  private static final Pattern READ_LATER =
      Pattern.compile("BENCHLINE_\\w+|PYTHONPATH|PWD|XLA_FLAGS");

  private Forks() {}

  /** Equal for the servers that can share a parent. Empty for any other kind of server. */
  public static Optional<Command> parentOf(Command server) {
    List<String> words = server.words();
    return words.size() < SCRIPT + 3
            || !words.get(SCRIPT).matches(".*/benchline_(server|session)\\.py")
        ? Optional.empty()
        : Optional.of(
            Command.of(
                words.subList(0, SCRIPT + 3),
                Maps.filterKeys(
                    server.environment(), name -> !READ_LATER.matcher(name).matches())));
  }

  /** The server as it is, if no parent can be started. */
  public static Command of(Command server, JobContext job) {
    return parentOf(server)
        .flatMap(
            parent ->
                Attempt.of(() -> job.once(parent, Path.class, () -> start(parent, server, job)))
                    .ifSucceeded())
        .map(folder -> throughFork(server, List.of(folder.toString())))
        .orElse(server);
  }

  private static Path start(Command parent, Command server, JobContext job)
      throws BenchmarkFailure {
    Path folder = job.forThisJob(UUID.randomUUID().toString());
    // Should an import read XLA's flags after all, this one stops the parent, and no side is given
    // the other's.
    Command command =
        throughFork(parent, List.of("--parent", folder.toString()))
            .with(
                Map.of(
                    "XLA_FLAGS",
                    "--read_before_the_fork",
                    "PYTHONPATH",
                    server.environment().getOrDefault("PYTHONPATH", "")));
    Conversation started = new Conversation(command, STARTING, job);
    started.keepForTheJob();
    return folder;
  }

  private static Command throughFork(Command server, List<String> options) {
    List<String> words = new ArrayList<>(server.words());
    words.set(SCRIPT, Path.of(words.get(SCRIPT)).resolveSibling("benchline_fork.py").toString());
    words.addAll(SCRIPT + 1, options);
    return new Command(words, server.folder(), server.environment());
  }
}
