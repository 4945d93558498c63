package dev.benchline.runner.pair;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.check.ResultCheck;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.prepare.Expectation;
import dev.benchline.runner.prepare.Host;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.prepare.ReadingTime;
import dev.benchline.runner.prepare.Results;
import dev.benchline.runner.prepare.Workload;
import dev.benchline.runner.server.ServerReport;
import dev.benchline.runner.server.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One dataset on one side of a comparison. */
record DatasetSide(boolean isBase, PreparedSuite prepared, Case source) {
  /** The calls of a side that is run alone: one to warm up, and one to learn how long it takes. */
  static final int CALLS = 2;

  /** A first call this long is not made again just to learn how long a warm one takes. */
  private static final double LONG_CALL_NANOS = 1e9;

  /** Enough for the quickest of them to be free of a cold cache. */
  private static final int SHORT_CALLS = 5;

  private static final int MOST_REPEATS = 10;

  /** After this long, no further process is started to see whether a result repeats. */
  private static final Duration REPEATING = Duration.ofMillis(500);

  /**
   * What a side gave when run alone.
   *
   * @param measurements the timing or the failure, and then the other figures
   */
  record Solo(List<Measurement> measurements, boolean singleThreaded, Optional<Workload> reported) {
    static final Solo ABSENT = new Solo(List.of(), false, Optional.empty());

    /** NaN unless it ran. */
    double nanos() {
      return measurements.stream()
          .limit(1)
          .flatMapToDouble(timing -> timing.median().stream())
          .findAny()
          .orElse(Double.NaN);
    }

    boolean hasNoisyFigures() {
      return measurements.stream().skip(1).anyMatch(figure -> !figure.unit().isExact());
    }

    boolean ran() {
      return !Double.isNaN(nanos());
    }

    Solo withNote(String note) {
      return !ran()
          ? this
          : new Solo(
              Stream.concat(
                      Stream.of(measurements.get(0).withNotes(List.of(note))),
                      measurements.stream().skip(1))
                  .toList(),
              singleThreaded,
              reported);
    }
  }

  Attempt<Workload> workload() {
    return prepared.workload(source);
  }

  /**
   * Runs this side alone, checks its result, and leaves that in {@code results}.
   *
   * @param isReference true if an {@code auto output} is to be this side's result
   */
  Solo check(Results results, boolean isReference) {
    return Attempt.of(() -> run(workload().get(), results, isReference))
        .orElse(
            failure ->
                new Solo(
                    List.of(prepared.timing(source, failure, Map.of())), false, Optional.empty()));
  }

  private Solo run(Workload planned, Results results, boolean isReference) throws BenchmarkFailure {
    try (Host host = prepared.host(prepared.forked(planned.launch()))) {
      Session session = host.load(source.dataset().entry(), planned.input());
      double nanos = session.call();
      nanos = nanos < LONG_CALL_NANOS ? session.call() : nanos;
      ServerReport report = session.report();
      Workload workload = prepared.asReported(planned, report);
      List<String> notes = new ArrayList<>(results.check(session, workload));
      if (isReference && workload.expected().basis() == Expectation.Basis.BASE) {
        Results.requireUsableAsReference(results.values().orElse(List.of()));
      }
      boolean singleThreaded = workload.isSingleThreaded(report);
      ReadingTime reading = ReadingTime.of(session, singleThreaded, prepared.isOnDevice(source));
      for (int call = 0; call < SHORT_CALLS && nanos < 10 * reading.nanos(); call++) {
        nanos = Math.min(nanos, session.call());
      }
      reading.doubt(Samples.of(nanos)).ifPresent(notes::add);
      List<Measurement> measurements = new ArrayList<>();
      measurements.add(
          prepared
              .timing(
                  source,
                  new Outcome.Measured(Samples.of(nanos)),
                  ImmutableMap.<String, String>builder()
                      .putAll(workload.details())
                      .putAll(report.compiled().work())
                      .buildOrThrow())
              .withNotes(notes));
      measurements.addAll(prepared.datasetFigures(source, report.figures()));
      return new Solo(measurements, singleThreaded, Optional.of(workload));
    }
  }

  /**
   * Whether later calls and fresh processes give this result again. The sides may not have been
   * called equally often, so every call counts.
   */
  boolean repeats(List<StoredValue> first, Tolerance tolerance, JobContext job) {
    Stopwatch watch = Stopwatch.createStarted();
    for (int process = 0;
        process < MOST_REPEATS && watch.elapsed().compareTo(REPEATING) < 0;
        process++) {
      if (!Attempt.of(() -> repeatsOnce(first, tolerance, job)).ifSucceeded().orElse(true)) {
        return false;
      }
    }
    return true;
  }

  private boolean repeatsOnce(List<StoredValue> first, Tolerance tolerance, JobContext job)
      throws BenchmarkFailure {
    Workload workload = workload().get();
    try (Host host = prepared.host(prepared.forked(workload.launch()));
        Results again = new Results(job)) {
      Session session = host.load(source.dataset().entry(), workload.input());
      for (int call = 0; call < CALLS; call++) {
        session.call();
        if (again
            .take(session)
            .flatMap(values -> ResultCheck.difference(first, values, tolerance))
            .isPresent()) {
          return false;
        }
      }
      return true;
    }
  }

  /** Runs a step of this side in a pair. */
  <T> T blamed(Once.Source<T> step) throws PairedBenchmark.SideFailed {
    try {
      return Attempt.of(step).get();
    } catch (BenchmarkFailure e) {
      throw new PairedBenchmark.SideFailed(isBase, prepared.job().attributable(e.outcome()));
    }
  }
}
