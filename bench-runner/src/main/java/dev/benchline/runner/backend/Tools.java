package dev.benchline.runner.backend;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** What a backend may ask of the machine. */
public interface Tools {
  /** The absolute path of a program, looked up on the variant's {@code PATH} if it has no slash. */
  Optional<Path> find(String program, Variant variant);

  /** As {@link #find}, but fails with {@code remedy}, a sentence that says what to install. */
  @CanIgnoreReturnValue
  default Path require(String program, Variant variant, String remedy) throws BenchmarkFailure {
    return find(program, variant)
        .orElseThrow(
            () ->
                new BenchmarkFailure(
                    Outcome.Cause.TOOLCHAIN, program + " was not found. " + remedy));
  }

  /** Fills an empty folder. */
  interface Maker {
    void make(Path folder) throws BenchmarkFailure, IOException;
  }

  /** A folder in the store's cache, made only if there is none for {@code key}. */
  Path cached(String key, Maker maker) throws BenchmarkFailure;

  /**
   * Runs a short command and gives its standard output.
   *
   * @throws BenchmarkFailure with its error output, if it fails
   */
  @CanIgnoreReturnValue
  String ask(Command command) throws BenchmarkFailure;

  /** Runs a short command and gives an excerpt of both its output streams, however it ends. */
  String observe(Command command) throws BenchmarkFailure;

  /**
   * Where to read a file whose path a process has printed. A side's processes see its files at the
   * project's own path, where Benchline itself would find the user's.
   */
  default Path locate(Path printed) {
    return printed;
  }

  /** A hash of a file's content. Large files are read once, and then only when they change. */
  String hash(Path file);

  /** A folder that lasts until the job ends. A key has one folder in a job. */
  @Internal
  Path forThisJob(String key) throws BenchmarkFailure;
}
