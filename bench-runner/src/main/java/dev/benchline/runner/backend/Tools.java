package dev.benchline.runner.backend;

import dev.benchline.runner.BenchmarkFailure;
import java.nio.file.Path;
import java.util.Optional;

/** What a backend may ask of the machine. */
public interface Tools {
  /** The absolute path of a program, looked up on the variant's {@code PATH} if it has no slash. */
  Optional<Path> find(String program, Variant variant);

  /**
   * Runs a short command and gives its standard output.
   *
   * @throws BenchmarkFailure with its error output, if it fails
   */
  String ask(Command command) throws BenchmarkFailure;

  /** Runs a short command and gives an excerpt of both its output streams, however it ends. */
  String observe(Command command) throws BenchmarkFailure;

  /** A hash of a file's content. Large files are read once, and then only when they change. */
  String hash(Path file);
}
