package dev.benchline.runner.harness;

import dev.benchline.runner.backend.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A command with which a project runs its benchmarks without Benchline, such as {@code cargo
 * bench}.
 *
 * @param set the name of the one {@link BenchmarkSet} that it runs, which tells benchmarks of one
 *     name apart; empty if it runs several
 * @param outputs where its results are. One that is missing or holds no result is passed over
 */
public record OwnCommand(String set, Command command, List<Output> outputs) {
  public OwnCommand {
    outputs = List.copyOf(outputs);
  }

  /**
   * Results in a format that Benchline imports.
   *
   * @param format as {@code --from} names it
   * @param path a file or folder; empty for the command's standard output
   */
  public record Output(String format, Optional<Path> path) {
    public static Output printed(String format) {
      return new Output(format, Optional.empty());
    }

    public static Output written(String format, Path path) {
      return new Output(format, Optional.of(path));
    }
  }
}
