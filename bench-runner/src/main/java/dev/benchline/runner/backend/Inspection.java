package dev.benchline.runner.backend;

import dev.benchline.core.Program;
import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/** One compile of a program, made only to capture its IR, pass timings or code. */
public interface Inspection {
  Program program();

  /** The folder to leave the files of the wanted part in. */
  Path folder();

  /** A file in {@link #folder} that no earlier repeat has used. */
  Path log();

  /** An empty folder that is deleted afterwards. */
  Path scratch();

  /**
   * Runs a step.
   *
   * @throws BenchmarkFailure with the step's output, if it fails
   */
  void run(Command step) throws BenchmarkFailure;

  /** As {@link #run}, with all of its standard output in a file. */
  void runKeepingOutput(Command step, Path file) throws BenchmarkFailure;

  /** As {@link #run}, with all of its standard error in a file. */
  void runKeepingErrors(Command step, Path file) throws BenchmarkFailure;

  /**
   * For a compiler that runs in the server: starts that with more variables, and calls each dataset
   * once. Its standard error goes to a file.
   */
  void call(Map<String, String> variables, Path errors) throws BenchmarkFailure;

  /**
   * Moves the files of {@link #scratch} whose names match a regular expression into {@link
   * #folder}.
   */
  default void keep(String names) throws IOException {
    for (Path file : InputPaths.inFolder(scratch())) {
      if (String.valueOf(file.getFileName()).matches(names)) {
        Files.move(file, folder().resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }
}
