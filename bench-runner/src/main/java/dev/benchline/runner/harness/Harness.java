package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.runner.BenchmarkFailure;
import java.nio.file.Path;
import java.util.List;

/**
 * Recognises one kind of project, builds its benchmarks, and runs them one short process at a time.
 * Bind it under the name that {@code --harness} takes.
 */
public interface Harness {
  /** Describes such a project, as in "a Go module with benchmarks". */
  String description();

  /**
   * Whether this is the top folder of such a project, and the project has benchmarks. Nothing may
   * be built or written.
   */
  boolean recognises(Path folder);

  /**
   * Whether a file defines benchmarks. A revision that lacks the file is given the working tree's.
   */
  default boolean holdsBenchmarks(Path file) {
    return false;
  }

  /**
   * Whether a side's flags are for the C and C++ compilers that its build starts. They are then
   * added to each call of one, after the project's own. Otherwise they are in {@code CFLAGS} and
   * {@code CXXFLAGS}.
   */
  default boolean takesCFlags() {
    return false;
  }

  /** Whether it is another way to build the other's benchmarks, so that one of them is enough. */
  @Internal
  default boolean buildsTheSameAs(Harness other) {
    return false;
  }

  /** Builds one side. It is called for both sides at once, from two threads. */
  List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure;

  /**
   * How the project itself runs its benchmarks, with its own settings, for {@code doctor
   * --cross-check}. It is called after {@link #build}, with the same side.
   *
   * @param results an empty folder for the commands to write to
   */
  default List<OwnCommand> ownCommands(HarnessSide side, Path results) throws BenchmarkFailure {
    return List.of();
  }

  /** The Debian packages that building needs, for the workflows that {@code init} writes. */
  default List<String> debianPackages(Path folder) {
    return List.of();
  }

  /** The shell commands that those workflows run after that, in the project's folder. */
  default List<String> setUpCommands(Path folder) {
    return List.of();
  }
}
