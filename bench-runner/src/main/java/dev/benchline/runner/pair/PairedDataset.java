package dev.benchline.runner.pair;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Dataset;
import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.check.ResultCheck;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.prepare.Expectation;
import dev.benchline.runner.prepare.Results;
import dev.benchline.runner.prepare.Workload;
import dev.benchline.runner.server.Session;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One dataset's main timing. Either side may lack the dataset. */
final class PairedDataset implements PairedBenchmark {
  private final @Nullable DatasetSide base;
  private final @Nullable DatasetSide head;
  private final JobContext job;
  private final Captures captures;
  private final RandomGenerator random;
  private @Nullable PairTimer timer;

  PairedDataset(
      @Nullable DatasetSide base,
      @Nullable DatasetSide head,
      JobContext job,
      Captures captures,
      RandomGenerator random) {
    this.captures = captures;
    this.base = base;
    this.head = head;
    this.job = job;
    this.random = random;
  }

  private Case source() {
    return requireNonNull(head == null ? base : head).source();
  }

  @Override
  public Series series() {
    return source().series();
  }

  @Override
  public List<String> selection() {
    Dataset dataset = source().dataset();
    return List.of(source().program().typed(), "-e", dataset.entry(), "--dataset", dataset.name());
  }

  @Override
  public Check check() {
    Workload before = base == null ? null : base.workload().ifSucceeded().orElse(null);
    Workload after = head == null ? null : head.workload().ifSucceeded().orElse(null);
    boolean identical = before != null && after != null && before.runsTheSameAs(after);
    try (Results baseResults = new Results(job);
        Results headResults = new Results(job)) {
      DatasetSide.Solo baseRun =
          base == null || identical ? DatasetSide.Solo.ABSENT : base.check(baseResults, true);
      DatasetSide.Solo headRun =
          head == null ? DatasetSide.Solo.ABSENT : head.check(headResults, !baseRun.ran());
      if (identical) {
        // One run speaks for both, unless it fails: the sides may expect different results.
        baseRun = headRun.ran() ? headRun : requireNonNull(base).check(baseResults, true);
      }
      if (base == null
          || head == null
          || before == null
          || after == null
          || !baseRun.ran()
          || !headRun.ran()) {
        return unpaired(baseRun, unchecked(headRun, after, "there is no result of the base"));
      }
      before = baseRun.reported().orElse(before);
      after = headRun.reported().orElse(after);
      // A server that compiles knows its fingerprint only now.
      identical |= before.runsTheSameAs(after) && areEqual(baseResults, headResults);
      timer =
          new PairTimer(
              base,
              head,
              Math.max(baseRun.nanos(), headRun.nanos()),
              baseRun.singleThreaded() && headRun.singleThreaded(),
              headRun.hasNoisyFigures(),
              job,
              random);
      if (identical) {
        DatasetSide.Solo both = unchecked(headRun, after, "the base is the same build");
        return new Check(
            both.measurements(),
            (isGivenOtherFlags()
                    ? both.withNote("the build ignored the flags, or they change nothing")
                    : both)
                .measurements(),
            true,
            List.of());
      } else if (after.expected().basis() == Expectation.Basis.STATED) {
        return new Check(baseRun.measurements(), headRun.measurements(), false, List.of());
      } else if (!before.input().hash().equals(after.input().hash())) {
        return new Check(
            baseRun.measurements(),
            unchecked(headRun, after, "the base has another input").measurements(),
            false,
            List.of());
      } else if (baseResults.values().isEmpty() || headResults.values().isEmpty()) {
        return new Check(
            baseRun.measurements(),
            unchecked(headRun, after, "its type cannot be compared").measurements(),
            false,
            List.of());
      }
      return compared(
          baseRun,
          headRun,
          baseResults.values().get(),
          headResults.values().get(),
          after.tolerance());
    }
  }

  /** A benchmark that is new in the working tree may need code that the base lacks. */
  private Check unpaired(DatasetSide.Solo baseRun, DatasetSide.Solo headRun) {
    if (base != null
        && !baseRun.ran()
        && base.prepared().isNew(base.source())
        && base.source().setup().failure() == null
        && head != null) {
      Outcome.Cause why =
          baseRun
              .measurements()
              .get(0)
              .failure()
              .map(Outcome.Failed::cause)
              .orElse(Outcome.Cause.ERROR);
      return new Check(
          List.of(),
          headRun.measurements().stream()
              .map(one -> one.series().isMain() ? one.asNewToBase(why) : one)
              .toList(),
          false,
          List.of());
    }
    return new Check(baseRun.measurements(), headRun.measurements(), false, List.of());
  }

  private static DatasetSide.Solo unchecked(
      DatasetSide.Solo run, @Nullable Workload workload, String reason) {
    return workload != null && workload.expected().basis() == Expectation.Basis.BASE
        ? run.withNote(Results.UNCHECKED + reason)
        : run;
  }

  /** A fingerprint does not cover a value that a Python module computes when it is imported. */
  private static boolean areEqual(Results base, Results head) {
    return base.values().isPresent()
        && head.values().isPresent()
        && ResultCheck.difference(base.values().get(), head.values().get(), Tolerance.EXACT)
            .isEmpty();
  }

  private boolean isGivenOtherFlags() {
    return !requireNonNull(base)
        .source()
        .setup()
        .given()
        .flags()
        .equals(requireNonNull(head).source().setup().given().flags());
  }

  /**
   * A base that does not agree with itself decides nothing, but NaN in place of its numbers is
   * still wrong.
   */
  private Check compared(
      DatasetSide.Solo baseRun,
      DatasetSide.Solo headRun,
      List<StoredValue> before,
      List<StoredValue> after,
      Tolerance tolerance) {
    Optional<String> difference = ResultCheck.difference(before, after, tolerance);
    boolean turnedNaN =
        ResultCheck.allNaN(after).isPresent() && ResultCheck.allNaN(before).isEmpty();
    return difference.isEmpty() || turnedNaN || requireNonNull(base).repeats(before, tolerance, job)
        ? new Check(baseRun.measurements(), headRun.measurements(), false, List.of(), difference)
        : new Check(
            baseRun.measurements(),
            headRun.measurements(),
            false,
            List.of(
                "the base's result differs from itself from call to call, so the results were not compared"));
  }

  @Override
  public List<String> notes() {
    return Session.notesOn(timer == null ? 0 : timer.dropped());
  }

  @Override
  public double timedOutNanos() {
    return Stream.ofNullable(head)
        .flatMap(side -> side.workload().ifSucceeded().stream())
        .mapToDouble(
            workload ->
                (double) workload.launch().timeout().toNanos()
                    / (timer == null ? DatasetSide.CALLS : timer.callsPerProcess()))
        .findAny()
        .orElse(Double.NaN);
  }

  @Override
  public PairedSample nextSample() throws SideFailed {
    return requireNonNull(timer).next();
  }

  @Override
  public Optional<SideInspector.Both> inspectors() {
    return base == null || head == null
        ? Optional.empty()
        : Optional.of(captures.inspectors(base, head));
  }
}
