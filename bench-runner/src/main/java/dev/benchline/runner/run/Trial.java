package dev.benchline.runner.run;

import dev.benchline.core.pair.Probe;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.check.ResultCheck;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.prepare.DatasetSubject;
import dev.benchline.runner.prepare.Host;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.prepare.ReadingTime;
import dev.benchline.runner.prepare.Results;
import dev.benchline.runner.prepare.Workload;
import dev.benchline.runner.server.ServerReport;
import dev.benchline.runner.server.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The measuring of one case, a call at a time, so that several can be interleaved. It has a server
 * of its own, since an allocator remembers what it was asked for before.
 */
final class Trial implements AutoCloseable {
  private final Workload workload;
  private final Host host;
  private final PreparedSuite prepared;
  private final JobContext job;
  private final Sampler sampler;
  private final Map<String, String> details;
  private Attempt<Session> session;
  private List<Build.Figure> figures = List.of();
  private final List<String> notes = new ArrayList<>();
  private @Nullable Attachment profile;
  private boolean stoppedEarly;
  private Tolerance tolerance = Tolerance.DEFAULT;

  /** Loads the dataset, and makes the call that is not counted. */
  Trial(Workload workload, PreparedSuite prepared, JobContext job, RunSettings options) {
    this.workload = workload;
    this.prepared = prepared;
    this.host = prepared.host(workload.launch());
    this.job = job;
    this.sampler = new Sampler(options);
    this.details = workload.details();
    this.session =
        Attempt.of(() -> host.load(workload.source().dataset().entry(), workload.input()));
    advance(Session::call);
  }

  boolean wantsCall() {
    return session.failure() == null && !sampler.isDone();
  }

  Sampler sampler() {
    return sampler;
  }

  void call() {
    advance(
        loaded -> {
          long start = System.nanoTime();
          double nanos = loaded.call();
          sampler.add(nanos, System.nanoTime() - start, loaded.isShortOfTime());
        });
  }

  /** Reads the peak memory, checks the last result, and stops the server. */
  void finish() {
    advance(
        loaded -> {
          ServerReport report = loaded.report();
          figures = report.figures();
          prepared.loaded(workload.source(), report);
          Workload reported = prepared.asReported(workload, report);
          details.putAll(reported.details());
          details.putAll(report.compiled().work());
          notes.addAll(Session.notesOn(loaded.dropped()));
          try (Results results = new Results(job)) {
            notes.addAll(results.check(loaded, reported));
          }
          ReadingTime.of(
                  loaded, workload.isSingleThreaded(report), prepared.isOnDevice(workload.source()))
              .doubt(sampler.samples())
              .ifPresent(notes::add);
        });
    keepOutput(host);
    close();
  }

  @Override
  public void close() {
    host.close();
  }

  void stop(String note) {
    sampler.stop();
    notes.add(note);
    stoppedEarly = true;
  }

  void fail(String why) {
    advance(
        unused -> {
          throw new BenchmarkFailure(Outcome.Cause.WRONG_OUTPUT, why);
        });
  }

  /** Checks the latest result, and gives it if there was nothing to check it against. */
  Optional<List<StoredValue>> uncheckedResult(Results results) {
    advance(
        loaded -> {
          Workload reported = prepared.asReported(workload, loaded.report());
          tolerance = reported.tolerance();
          var unused = results.check(loaded, reported);
        });
    return results
        .values()
        .filter(unused -> session.failure() == null && workload.expected().values() == null);
  }

  Optional<String> difference(List<StoredValue> expected, List<StoredValue> given) {
    return ResultCheck.difference(expected, given, tolerance);
  }

  /** Profiles in a second server. */
  void profile() {
    advance(
        unused -> {
          try (Host profiling = prepared.host(workload.profilingLaunch())) {
            ServerReport report =
                profiling.load(workload.source().dataset().entry(), workload.input()).profile();
            profile =
                report.json().map(job.redaction()::withoutSecrets).map(Attachment::of).orElse(null);
            report
                .warnings()
                .forEach(warning -> job.progress().note("warning: " + job.redaction().of(warning)));
            keepOutput(profiling);
          }
        });
  }

  /** Adds the timing, or the failure in its place, and the peak memory. */
  void addTo(Run.Builder run) {
    Case source = workload.source();
    BenchmarkFailure failure = session.failure();
    if (failure != null) {
      run.add(prepared.timing(source, failure.outcome(), details));
      return;
    }
    if (profile != null) {
      run.attach(profile);
      details.put(Measurement.PROFILE, profile.hash());
    }
    if (sampler.samples().count() > 1 && !stoppedEarly) {
      details.put(Measurement.SETTLED, Boolean.toString(sampler.hasSettled()));
    }
    run.add(
        prepared.timing(source, new Outcome.Measured(sampler.samples()), details).withNotes(notes));
    prepared.datasetFigures(source, figures).forEach(run::add);
  }

  /** Empty if it failed. */
  Optional<Measurement> timing() {
    return session
        .ifSucceeded()
        .map(
            unused ->
                prepared.timing(
                    workload.source(), new Outcome.Measured(sampler.samples()), Map.of()));
  }

  Optional<Probe> probe() {
    return new DatasetSubject(prepared, workload).probe();
  }

  private void keepOutput(Host from) {
    if (!from.output().isEmpty()) {
      details.put(Measurement.OUTPUT, from.output());
    }
  }

  private interface Action {
    void apply(Session session) throws BenchmarkFailure;
  }

  /** Does nothing once the trial has failed. */
  private void advance(Action action) {
    session =
        Attempt.of(
            () -> {
              action.apply(session.get());
              return session.get();
            });
  }
}
