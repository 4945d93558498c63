package dev.benchline.runner.sampling;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Output;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.build.JobContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sets what the two sides gave when run alone beside each other. Either side may lack the
 * benchmark.
 */
record PairCheck(@Nullable Benchmark base, @Nullable Benchmark head, JobContext job) {
  private static final int MOST_REPEATS = 10;

  /** After this long, no further process is started to see whether an output repeats. */
  private static final Duration REPEATING = Duration.ofMillis(500);

  private static final String UNSTEADY =
      "the base's result differs from itself from call to call, so the results were not compared";

  /** With {@code isOneRun}, the sides are identical, and one run stands for both. */
  PairedBenchmark.Check of(Result ofBase, Result ofHead, boolean isOneRun) {
    Result before = asReference(ofBase);
    Result after = before.succeeded() ? ofHead : asReference(ofHead);
    if (base == null || head == null || !before.succeeded() || !after.succeeded()) {
      return unpaired(before, unchecked(after, "there is no result of the base"));
    }
    List<String> warnings = new ArrayList<>(head.warningsBeside(base));
    if (before.measurements().get(0).clock() != after.measurements().get(0).clock()) {
      before = onTheHost(before);
      after = onTheHost(after);
      warnings.add(
          before.measurements().get(0).clock() == after.measurements().get(0).clock()
              ? "the sides do not have the same clock of a device, so the host times both"
              : "one side is timed by a device, and has no time on the host");
    }
    // A server that compiles knows its fingerprint only now, and that leaves out what a module
    // computes when it is imported.
    if (isOneRun || (areExactlyEqual(before, after) && head.runsTheSameAs(base))) {
      List<Measurement> both = unchecked(after, "the base is the same build").measurements();
      return new PairedBenchmark.Check(both, both, true, warnings, Optional.empty());
    }
    boolean haveOneInput =
        before
            .measurements()
            .get(0)
            .detail(Measurement.INPUT)
            .equals(after.measurements().get(0).detail(Measurement.INPUT));
    Optional<PairedBenchmark.Difference> difference = Optional.empty();
    if (!haveOneInput) {
      after = unchecked(after, "the base has another input");
    } else if (!areReadable(before, after)) {
      after = unchecked(after, "its type cannot be compared");
    } else {
      difference = difference(before, after, warnings::add);
    }
    return new PairedBenchmark.Check(
        before.measurements(), after.measurements(), false, warnings, difference);
  }

  /** A benchmark that is new in the working tree may need code that the base lacks. */
  private PairedBenchmark.Check unpaired(Result before, Result after) {
    Optional<Outcome.Failed> failure = before.failure();
    return base != null && failure.isPresent() && !after.measurements().isEmpty() && base.isNew()
        ? new PairedBenchmark.Check(
            List.of(),
            after.withTiming(timing -> timing.asNewToBase(failure.get().cause())).measurements(),
            false,
            List.of())
        : new PairedBenchmark.Check(before.measurements(), after.measurements(), false, List.of());
  }

  /** The result as the {@code auto output} of both sides, which fails if it would check nothing. */
  private static Result asReference(Result result) {
    return result.outputs().stream()
        .filter(output -> output.basis() == Output.Basis.BASE)
        .flatMap(output -> output.flawAsReference().stream())
        .findFirst()
        .map(flaw -> Result.of(List.of(result.measurements().get(0).with(flaw))))
        .orElse(result);
  }

  private static Result unchecked(Result result, String reason) {
    return result.outputs().stream().anyMatch(output -> output.basis() == Output.Basis.BASE)
        ? result.withTiming(timing -> timing.withNotes(List.of(Output.UNCHECKED + reason)))
        : result;
  }

  private static boolean areReadable(Result before, Result after) {
    return before.outputs().size() == after.outputs().size()
        && Stream.concat(before.outputs().stream(), after.outputs().stream())
            .allMatch(Output::isReadable);
  }

  private static boolean areExactlyEqual(Result before, Result after) {
    return !after.outputs().isEmpty()
        && areReadable(before, after)
        && Streams.zip(after.outputs().stream(), before.outputs().stream(), Output::isExactly)
            .allMatch(equal -> equal);
  }

  /**
   * A base that does not agree with itself decides nothing, but NaN in place of its numbers is
   * still wrong.
   */
  private Optional<PairedBenchmark.Difference> difference(
      Result before, Result after, Consumer<String> warnings) {
    for (int i = 0; i < after.outputs().size(); i++) {
      Output expected = before.outputs().get(i);
      Output given = after.outputs().get(i);
      Optional<String> found =
          given.basis() == Output.Basis.STATED ? Optional.empty() : given.differenceFrom(expected);
      boolean isResult = given.basis() != Output.Basis.PRINTED;
      if (found.isPresent()) {
        boolean turnedNaN =
            given.flawAsReference().isPresent() && expected.flawAsReference().isEmpty();
        if (turnedNaN || repeats(before, i)) {
          return Optional.of(new PairedBenchmark.Difference(found.get(), isResult));
        } else if (isResult) {
          warnings.accept(UNSTEADY);
        }
      }
    }
    return Optional.empty();
  }

  /** Whether fresh processes of the base give one of its outputs again. */
  private boolean repeats(Result first, int output) {
    Benchmark side = requireNonNull(base);
    List<Series> timing = List.of(side.timings().get(0));
    Stopwatch watch = Stopwatch.createStarted(job.executor().ticker());
    for (int process = 0;
        process < MOST_REPEATS && watch.elapsed().compareTo(REPEATING) < 0;
        process++) {
      try (Sampler sampler = Sampler.of(List.of(side), Placement.WATCHED, job)) {
        // The sides may not have been called equally often, so later calls of one process count
        // too.
        for (int look = side.keepsItsProcess() ? 2 : 1; look > 0; look--) {
          try (Result again = sampler.sampleOnce(sampler.lane(0, timing))) {
            if (areReadable(first, again)
                && again
                    .outputs()
                    .get(output)
                    .differenceFrom(first.outputs().get(output))
                    .isPresent()) {
              return false;
            }
          }
        }
      }
    }
    return true;
  }

  private static Result onTheHost(Result result) {
    return new Result(
        HostClock.of(result.measurements()), result.singleThreaded(), result.outputs());
  }
}
