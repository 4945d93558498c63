package dev.benchline.runner.benchmark.server;

import dev.benchline.core.result.Outcome;
import dev.benchline.runner.benchmark.Output;
import dev.benchline.runner.check.ResultCheck;
import dev.benchline.runner.check.Tolerance;
import java.util.Optional;

/** What a workload's call returned. {@code isReseeded} is true for its second random input. */
record ReturnedValues(Results results, Workload workload, boolean isReseeded) implements Output {
  static final String ON_ANOTHER_SEED = "on a second random input, which shows a cached answer";

  @Override
  public Basis basis() {
    return workload.expected().basis();
  }

  @Override
  public boolean isReadable() {
    return results.values().isPresent();
  }

  @Override
  public Optional<String> differenceFrom(Output expected) {
    return difference(expected, workload.tolerance())
        .map(text -> isReseeded ? ON_ANOTHER_SEED + ": " + text : text);
  }

  @Override
  public boolean isExactly(Output other) {
    return difference(other, Tolerance.EXACT).isEmpty();
  }

  private Optional<String> difference(Output expected, Tolerance tolerance) {
    return ResultCheck.difference(
        ((ReturnedValues) expected).results.values().orElseThrow(),
        results.values().orElseThrow(),
        tolerance);
  }

  @Override
  public Optional<Outcome.Failed> flawAsReference() {
    return results.values().flatMap(Results::flawAsReference);
  }

  @Override
  public void close() {
    results.close();
  }
}
