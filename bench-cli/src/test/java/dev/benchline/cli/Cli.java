package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Environment;
import dev.benchline.core.Executor;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Json;
import dev.benchline.core.LocalExecutor;
import dev.benchline.core.ShellWords;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Runs the command in a folder: in this process where that can be done, and else as it is
 * installed.
 */
final class Cli {
  static final Path LAUNCHER =
      Fixtures.CHECKOUT.resolve("bench-cli/target/benchline/bin/benchline");
  static final String BRIEFLY = " --runs=3 --min-seconds=0 --no-convergence-phase";

  /**
   * Java, git and the launcher read these for themselves, or they hold paths from the working
   * folder of the process.
   */
  private static final Pattern OF_THE_PROCESS =
      Pattern.compile(
          "PATH|BENCHLINE_(JAVA_OPTIONS|PLUGINS)|GIT_.*|GITHUB_(STEP_SUMMARY|EVENT_PATH)|LC_.*|LANG");

  private final Path folder;
  private boolean installed;
  private Clock clock = Clock.systemUTC();
  private Executor executor = LocalExecutor.INSTANCE;
  private List<String> wrapper = List.of();
  private final Map<String, String> environment = new HashMap<>();

  Cli(Path folder) {
    this.folder = folder;
  }

  record Result(int exitCode, String stdout, String stderr) {
    JsonNode json() throws IOException {
      return Json.MAPPER.readTree(stdout);
    }

    /** The main timings' records in a list of the JSON. */
    List<JsonNode> timings(String list) throws IOException {
      return json()
          .get(list)
          .valueStream()
          .filter(row -> row.get("metric").asText().equals("time"))
          .toList();
    }
  }

  record Started(Process process, Path stdout, Path stderr) {
    Result finish() throws IOException {
      Result result =
          new Result(
              process.onExit().join().exitValue(),
              Files.readString(stdout),
              Files.readString(stderr));
      Files.delete(stdout);
      Files.delete(stderr);
      assertThat(result.stderr).doesNotContain("\tat ");
      return result;
    }

    void awaitMessage(String text) throws IOException {
      while (!Files.readString(stderr).contains(text)) {
        assertThat(process.isAlive()).as(Files.readString(stderr)).isTrue();
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
      }
    }
  }

  Cli with(String variable, String value) {
    environment.put(variable, value);
    installed |= OF_THE_PROCESS.matcher(variable).matches();
    return this;
  }

  Cli installed() {
    installed = true;
    return this;
  }

  Cli on(Executor machine) {
    executor = machine;
    // A scripted program has no view of its own, and reads the side's tree.
    environment.put("BENCHLINE_ISOLATION", "copy");
    return this;
  }

  Cli at(Instant time) {
    clock = Clock.fixed(time, ZoneOffset.UTC);
    return this;
  }

  /**
   * Has a shell set a limit first. The output comes through pipes, which a limit on files does not
   * touch.
   */
  Cli under(String limit) {
    installed = true;
    wrapper =
        List.of(
            "bash",
            "-o",
            "pipefail",
            "-c",
            "{ (" + limit + "; exec \"$@\") 2>&1 >&3 | cat >&2; } 3>&1 | cat",
            "bash");
    return this;
  }

  Started start(String arguments) throws IOException {
    Path stdout = Files.createTempFile("stdout", "");
    Path stderr = Files.createTempFile("stderr", "");
    ProcessBuilder builder =
        new ProcessBuilder(
            ImmutableList.<String>builder()
                .addAll(wrapper)
                .add(LAUNCHER.toString())
                .addAll(ShellWords.split(arguments))
                .build());
    builder.environment().clear();
    builder.environment().putAll(variables());
    return new Started(
        builder
            .directory(folder.toFile())
            .redirectOutput(stdout.toFile())
            .redirectError(stderr.toFile())
            .start(),
        stdout,
        stderr);
  }

  /** Runs a command line, which must end with the given code. */
  @CanIgnoreReturnValue
  Result run(int exitCode, String arguments) throws IOException {
    Result result = installed ? start(arguments).finish() : inProcess(arguments);
    assertThat(result.exitCode).as("%s%s", result.stdout, result.stderr).isEqualTo(exitCode);
    if (arguments.matches(".*--format[ =]json.*") && result.stdout.startsWith("{")) {
      Schemas.check(arguments, result.json());
    }
    return result;
  }

  private Result inProcess(String arguments) throws IOException {
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    int exitCode =
        Main.execute(
            new Environment(folder.toRealPath(), variables(), clock, executor),
            new Outputs(stdout, new PrintStream(stderr, true, UTF_8)),
            ShellWords.split(arguments).toArray(String[]::new));
    assertThat(stderr.toString(UTF_8)).doesNotContain("\tat ");
    return new Result(exitCode, stdout.toString(UTF_8), stderr.toString(UTF_8));
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>(System.getenv());
    // Where the tests themselves run in a forge's CI, the command must not find that forge.
    variables
        .keySet()
        .removeIf(name -> name.matches("BENCHLINE_(STORE|GIST_TOKEN)|(GITHUB|GH|GITLAB|CI)_.*"));
    // On inputs this small, the optimising compiler only takes a core from the other tests.
    variables.put("BENCHLINE_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
    variables.putAll(environment);
    return variables;
  }
}
