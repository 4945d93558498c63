package dev.benchline.runner.probe;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.JobContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs the tools that read executables. */
final class Binutils {
  static final String REMEDY = "Install binutils (Debian: apt install binutils)";

  private Binutils() {}

  /** There may be more words than a command line takes. */
  static List<String> ask(String tool, List<String> options, List<String> words, JobContext job)
      throws BenchmarkFailure {
    Path file = job.workspace().newPath("words");
    try {
      Files.write(file, words);
      return job.ask(
              Command.of(List.of(job.require(tool, Variant.PLAIN, REMEDY).toString()), Map.of())
                  .then(options)
                  .then(List.of("@" + file)))
          .lines()
          .toList();
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    } finally {
      Workspace.delete(file);
    }
  }
}
