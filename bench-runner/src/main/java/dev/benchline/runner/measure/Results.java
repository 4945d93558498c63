package dev.benchline.runner.measure;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.value.BinaryValues;
import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.check.ResultCheck;
import dev.benchline.runner.server.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a call gave, in a file that is deleted on closing. */
final class Results implements AutoCloseable {
  private final Path file;

  Results(Workbench bench) {
    this.file = bench.workspace().newPath("results");
  }

  /** Where a session should store them. */
  Path file() {
    return file;
  }

  /**
   * Fails unless the session's last call gave what the workload expects, if it expects anything.
   */
  static void check(Session session, Workload workload, Workbench bench) throws BenchmarkFailure {
    List<StoredValue> expected = workload.expected();
    if (expected == null) {
      return;
    }
    try (Results results = new Results(bench)) {
      session.storeResults(results.file);
      Optional<String> difference =
          ResultCheck.difference(expected, results.values(), workload.tolerance());
      if (difference.isPresent()) {
        throw new BenchmarkFailure(Outcome.Cause.WRONG_OUTPUT, "wrong result: " + difference.get());
      }
    }
  }

  List<StoredValue> values() throws BenchmarkFailure {
    try {
      return BinaryValues.index(file)
          .orElseThrow(
              () ->
                  new BenchmarkFailure(
                      Outcome.Cause.ERROR,
                      "the server stored its results in a form other than binary values"));
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  @Override
  public void close() {
    Workspace.delete(file);
  }
}
