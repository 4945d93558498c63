package dev.benchline.runner.benchmark.server;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.value.BinaryValues;
import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.benchmark.Output;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.check.ResultCheck;
import dev.benchline.runner.server.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a call gave, in a file that is deleted on closing. */
final class Results implements AutoCloseable {

  private final JobContext job;
  private final Path file;
  private @Nullable List<StoredValue> values;

  Results(JobContext job) {
    this.job = job;
    this.file = job.workspace().newPath("results");
  }

  /**
   * Takes the result of the session's last call, and fails unless it is what the workload expects.
   *
   * @return what a reader of the timing should know about the result
   */
  public List<String> check(Session session, Workload workload) throws BenchmarkFailure {
    return Stream.concat(workload.notes().stream(), compare(session, workload).stream()).toList();
  }

  private List<String> compare(Session session, Workload workload) throws BenchmarkFailure {
    List<StoredValue> expected = workload.expected().values();
    if (expected == null) {
      return take(session).flatMap(ResultCheck::allNaN).stream().toList();
    }
    session.storeResults(file);
    values = index();
    Optional<String> difference = ResultCheck.difference(expected, values, workload.tolerance());
    if (difference.isPresent()) {
      throw new BenchmarkFailure(Outcome.Cause.WRONG_OUTPUT, "wrong result: " + difference.get());
    }
    return workload.expected().basis() == Output.Basis.OWN_BUILD
        ? List.of(Output.UNCHECKED + "its reference is the same build")
        : List.of();
  }

  /** Takes the result of the last call, unless it is of a type that cannot be stored or read. */
  @CanIgnoreReturnValue
  public Optional<List<StoredValue>> take(Session session) {
    Attempt<List<StoredValue>> stored =
        Attempt.of(
            () -> {
              session.storeResults(file);
              return index();
            });
    Optional.ofNullable(stored.failure()).ifPresent(failure -> job.attributable(failure.outcome()));
    values = stored.ifSucceeded().orElse(null);
    return values();
  }

  public Optional<List<StoredValue>> values() {
    return Optional.ofNullable(values);
  }

  /** NaN equals NaN, so such a reference would pass any code that is as broken. */
  static Optional<Outcome.Failed> flawAsReference(List<StoredValue> reference) {
    return ResultCheck.allNaN(reference)
        .map(
            allNaN ->
                new Outcome.Failed(
                    Outcome.Cause.REFERENCE,
                    "the auto output checks nothing: "
                        + allNaN
                        + ". Mend the code or its input, or state the output"));
  }

  private List<StoredValue> index() throws BenchmarkFailure {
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
