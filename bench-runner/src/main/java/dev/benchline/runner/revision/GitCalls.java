package dev.benchline.runner.revision;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.benchline.core.git.Git;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Workbench;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs git as a child of a job, so that it can be cancelled. No hook runs, and nothing asks for a
 * password.
 */
final class GitCalls {
  static final ImmutableList<String> WITHOUT_GIT_VARIABLES =
      Stream.concat(
              Stream.of("env"),
              Git.LOCATING_VARIABLES.stream().flatMap(name -> Stream.of("-u", name)))
          .collect(toImmutableList());
  private static final Duration LIMIT = Duration.ofHours(1);

  private final Workbench bench;
  private final Path folder;
  private final Map<String, String> variables;

  GitCalls(Workbench bench, Path folder) {
    this(bench, folder, Map.of());
  }

  private GitCalls(Workbench bench, Path folder, Map<String, String> variables) {
    this.bench = bench;
    this.folder = folder;
    this.variables = variables;
  }

  GitCalls with(String variable, String value) {
    return new GitCalls(
        bench,
        folder,
        ImmutableMap.<String, String>builder()
            .putAll(variables)
            .put(variable, value)
            .buildKeepingLast());
  }

  void run(String... arguments) throws BenchmarkFailure {
    bench
        .children()
        .run(command(arguments), LIMIT)
        .require(Outcome.Cause.TOOLCHAIN, "git " + String.join(" ", arguments));
  }

  String ask(String... arguments) throws BenchmarkFailure {
    return bench.ask(command(arguments)).strip();
  }

  /** Where git keeps one of its own files, such as {@code index}. */
  Path pathOf(String name) throws BenchmarkFailure {
    return folder.resolve(ask("rev-parse", "--git-path", name));
  }

  private Command command(String... arguments) {
    return new Command(WITHOUT_GIT_VARIABLES, folder, Map.of("GIT_TERMINAL_PROMPT", "0"))
        .then(
            variables.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList())
        .then(List.of("git", "-c", "core.hooksPath=/dev/null"))
        .then(List.of(arguments));
  }
}
