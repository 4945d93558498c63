package dev.benchline.runner.exec;

import dev.benchline.runner.backend.Command;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What stands between a side's processes and the machine. Benchline itself reads and writes a
 * side's files in the side's tree, which its processes may see at another path.
 */
public interface Isolation extends AutoCloseable {
  Isolation NONE = new Isolation() {};

  /** The command as it must be started. */
  default Command enter(Command command) {
    return command;
  }

  /** Where Benchline finds the file that a process of the side has at this path. */
  default Path locate(Path seen) {
    return seen;
  }

  /** The path by which a process of the side reads the very file that Benchline has at this one. */
  default Path reach(Path file) {
    return file;
  }

  /** What a process has printed, with the side's paths as Benchline has them. */
  default String withOwnPaths(String printed) {
    return printed;
  }

  /** Whether the side's processes see its tree at the project's own path. */
  default boolean isAtTheProjectsPath() {
    return false;
  }

  /** A step of a build, to be followed by {@link #requireKeptApart}. */
  default Command auditingBuild(Command command) {
    return command;
  }

  /** Likewise for a run of a benchmark, whose time it disturbs. Empty if no run needs it. */
  default Optional<UnaryOperator<Command>> runAuditor() {
    return Optional.empty();
  }

  /** Throws {@link Refusal} if what was audited has reached files that are not the side's. */
  default void requireKeptApart() {}

  /** Throws {@link Refusal} if a file that the side has used is the user's in place of its own. */
  default void requireOwn(Path used) {}

  /** Lets go of the side's tree, which may then be changed. */
  @Override
  default void close() {}
}
