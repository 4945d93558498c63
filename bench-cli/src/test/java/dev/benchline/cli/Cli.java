package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Json;
import dev.benchline.core.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the installed command in a folder, as a user does. */
final class Cli {
  static final Path LAUNCHER =
      Fixtures.CHECKOUT.resolve("bench-cli/target/benchline/bin/benchline");
  static final String BRIEFLY = " --runs=3 --min-seconds=0 --no-convergence-phase";

  private final Path folder;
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
    return this;
  }

  /**
   * Has a shell set a limit first. The output comes through pipes, which a limit on files does not
   * touch.
   */
  Cli under(String limit) {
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
    // Where the tests themselves run in a forge's CI, the command must not find that forge.
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("BENCHLINE_(STORE|GIST_TOKEN)|(GITHUB|GH|GITLAB|CI)_.*"));
    // On inputs this small, the optimising compiler only takes a core from the other tests.
    builder.environment().put("BENCHLINE_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
    builder.environment().putAll(environment);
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
    Result result = start(arguments).finish();
    assertThat(result.exitCode).as("%s%s", result.stdout, result.stderr).isEqualTo(exitCode);
    if (arguments.matches(".*--format[ =]json.*") && result.stdout.startsWith("{")) {
      Schemas.check(arguments, result.json());
    }
    return result;
  }
}
