package dev.benchline.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Files, programs and results that the tests of all modules use. */
public final class Fixtures {
  public static final Path CHECKOUT = Path.of(System.getProperty("benchline.checkout"));
  public static final Path FUTHARK = CHECKOUT.resolve("bench-core/src/test/fixtures/futhark");

  private Fixtures() {}

  /**
   * A sample that may not be copied into the project. Where it is absent the test is skipped, but
   * in CI it fails.
   */
  public static Path shared(String path) {
    Path file = CHECKOUT.resolveSibling("shared/samples").resolve(path);
    require(Files.exists(file), "the sample " + path);
    return file;
  }

  /** Skips the test if a program is not on PATH, except in CI, where that is a failure. */
  public static Path installed(String program) {
    Optional<Path> found =
        Splitter.on(':')
            .splitToStream(System.getenv("PATH"))
            .map(folder -> Path.of(folder).resolve(program))
            .filter(Files::isExecutable)
            .findFirst();
    require(found.isPresent(), program + " on PATH");
    return found.orElseThrow();
  }

  public static void require(boolean present, String what) {
    assertThat(present || System.getenv("CI") == null).as("CI has " + what).isTrue();
    assumeTrue(present, "needs " + what);
  }

  /** Runs a program that must succeed, and gives its standard output. */
  @CanIgnoreReturnValue
  public static byte[] run(Path folder, byte[] input, String... command) throws IOException {
    installed(command[0]);
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input);
    }
    byte[] output = process.getInputStream().readAllBytes();
    assertThat(process.onExit().join().exitValue()).as(String.join(" ", command)).isZero();
    return output;
  }

  @CanIgnoreReturnValue
  public static String run(Path folder, String... command) throws IOException {
    return new String(run(folder, new byte[0], command), UTF_8).strip();
  }

  /** Commits all that is in the folder, making it a repository if need be, and gives the commit. */
  @CanIgnoreReturnValue
  public static String commit(Path folder) throws IOException {
    run(folder, "git", "-c", "init.defaultBranch=main", "init", "--quiet");
    run(folder, "git", "add", "--all");
    run(
        folder,
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
        "commit",
        "--quiet",
        "--allow-empty",
        "--message=change");
    return run(folder, "git", "rev-parse", "HEAD");
  }

  @CanIgnoreReturnValue
  public static Path write(Path file, String text) throws IOException {
    MoreFiles.createParentDirectories(file);
    Files.writeString(file, text);
    file.toFile().setExecutable(text.startsWith("#!"));
    return file;
  }

  public static Series series(String benchmark) {
    return new Series(benchmark, "data", "c", "", Series.TIME);
  }

  public static Measurement timing(String benchmark, double... nanos) {
    return new Measurement(
        series(benchmark),
        "box",
        Unit.NANOSECONDS,
        new Outcome.Measured(Samples.of(nanos)),
        Map.of());
  }

  public static Measurement figure(String benchmark, String metric, Unit unit, double value) {
    return new Measurement(
        series(benchmark).withMetric(metric),
        "box",
        unit,
        new Outcome.Measured(Samples.of(value)),
        Map.of());
  }

  public static Measurement failure(String benchmark, String message) {
    return new Measurement(
        series(benchmark),
        "box",
        Unit.NANOSECONDS,
        new Outcome.Failed(Outcome.Cause.CRASH, message),
        Map.of());
  }

  public static Run runOf(String id, Measurement... measurements) {
    return Run.builder(id, Run.OWN_TOOL, Instant.parse("2026-01-01T00:00:00Z"))
        .revision(Revision.label(id))
        .machine(new Machine("box", "A processor", 2, "Linux"))
        .measurements(List.of(measurements))
        .build();
  }
}
