package dev.benchline.runner.harness.cpp;

import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a build system says and does, on one side. It knows nothing of benchmark frameworks. */
public interface BuildSystem {
  /** The variable that holds the user's own arguments for it. */
  String argumentsVariable();

  /** Configures the project afresh, with these options turned over. */
  Configuration configure(List<Option> changed) throws BenchmarkFailure;

  /** Builds some programs of the latest configuration. */
  void build(List<Program> programs) throws BenchmarkFailure;

  /** How to measure a program that has no framework. Empty unless it is known as a benchmark. */
  default Optional<BenchmarkSet> asWholeProcess(Program program) {
    return Optional.empty();
  }

  /**
   * A project as it is configured.
   *
   * @param programs those that may be benchmarks
   * @param options the project's own that can be on or off
   * @param sources the files of every target
   */
  record Configuration(List<Program> programs, List<Option> options, Set<Path> sources) {}

  /**
   * Something to run.
   *
   * @param targets what {@link #build} must make for it
   */
  record Program(String name, Command command, List<String> targets) {}

  /**
   * A setting that is on or off.
   *
   * @param turnedOver the argument that gives it the other value
   */
  record Option(String name, String help, boolean isOn, String turnedOver) {}
}
