package dev.benchline.runner.revision;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.git.Git;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.process.Children;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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

  private final JobContext job;
  private final Path folder;
  private final Map<String, String> variables;

  GitCalls(JobContext job, Path folder) {
    this(job, folder, Map.of());
  }

  private GitCalls(JobContext job, Path folder, Map<String, String> variables) {
    this.job = job;
    this.folder = folder;
    this.variables = variables;
  }

  GitCalls with(String variable, String value) {
    return new GitCalls(
        job,
        folder,
        ImmutableMap.<String, String>builder()
            .putAll(variables)
            .put(variable, value)
            .buildKeepingLast());
  }

  void run(String... arguments) throws BenchmarkFailure {
    job.children()
        .run(command(arguments), LIMIT)
        .require(Outcome.Cause.TOOLCHAIN, "git " + String.join(" ", arguments));
  }

  String ask(String... arguments) throws BenchmarkFailure {
    return job.ask(command(arguments)).strip();
  }

  /**
   * Compares two files or folders, whatever the user has configured. git fails if they differ, so
   * only a status above 1 is a fault.
   */
  String diff(String... arguments) throws BenchmarkFailure {
    Path output = job.workspace().newPath("diff");
    try {
      Children.Finished finished =
          job.children()
              .run(
                  with("GIT_CONFIG_GLOBAL", "/dev/null")
                      .with("GIT_CONFIG_NOSYSTEM", "1")
                      .with("GIT_DIR", "/dev/null")
                      .command("diff", "--no-index", "--no-ext-diff")
                      .then(List.of(arguments)),
                  LIMIT,
                  output);
      if (finished.status() != 1) {
        finished.require(Outcome.Cause.TOOLCHAIN, "git diff");
      }
      return SourceText.read(output);
    } finally {
      Workspace.delete(output);
    }
  }

  /** The answer to a command that was given {@code -z}. */
  List<String> list(String... arguments) throws BenchmarkFailure {
    return Splitter.on('\0').omitEmptyStrings().splitToList(job.ask(command(arguments)));
  }

  boolean succeeds(String... arguments) throws BenchmarkFailure {
    return job.children().run(command(arguments), LIMIT).succeeded();
  }

  /** The commit that the index has for each submodule, by its path. */
  Map<String, String> submodules() throws BenchmarkFailure {
    return list("ls-files", "-z", "--stage").stream()
        .filter(entry -> entry.startsWith("160000 "))
        .collect(
            toMap(
                entry -> entry.substring(entry.indexOf('\t') + 1),
                entry -> entry.split(" ", 3)[1],
                (a, b) -> b));
  }

  /** Leaves the files of a commit and no others, so that nothing built from another is used. */
  void switchTo(String commit) throws BenchmarkFailure {
    // A job that was killed may have left git's own lock behind.
    Workspace.delete(pathOf("index.lock"));
    run("checkout", "--quiet", "--force", "--detach", commit);
    run("clean", "--quiet", "-d", "-x", "--force", "--force");
  }

  /** Makes this folder a repository that reads the objects of {@code lender}, and has its tags. */
  void borrowFrom(GitCalls lender) throws BenchmarkFailure {
    Path own = folder.resolve(".git");
    Path shallow = lender.pathOf("shallow");
    try {
      Files.createDirectories(folder);
      run(
          "init",
          "--quiet",
          "--template=",
          "--object-format=" + lender.ask("rev-parse", "--show-object-format"));
      Files.writeString(
          Files.createDirectories(own.resolve("objects/info")).resolve("alternates"),
          lender.pathOf("objects") + "\n");
      Files.writeString(
          own.resolve("packed-refs"),
          lender
              .ask("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
              .lines()
              .map(line -> line + "\n")
              .collect(joining()));
      if (Files.exists(shallow)) {
        Files.copy(shallow, own.resolve("shallow"), StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw BenchlineException.about(own, e);
    }
  }

  /** Where git keeps one of its own files, such as {@code index}. */
  Path pathOf(String name) throws BenchmarkFailure {
    return folder.resolve(ask("rev-parse", "--git-path", name));
  }

  private Command command(String... arguments) {
    return job.children()
        .trusted(new Command(WITHOUT_GIT_VARIABLES, folder, Map.of("GIT_TERMINAL_PROMPT", "0")))
        .then(
            variables.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList())
        .then(List.of("git", "-c", "core.hooksPath=/dev/null"))
        .then(List.of(arguments));
  }
}
