package dev.benchline.runner.measure;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunKeeper;
import dev.benchline.core.store.Journal;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Locks;
import dev.benchline.runner.plan.Plan;
import dev.benchline.runner.plan.ShardShare;
import dev.benchline.runner.plan.Share;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.run.AdHocFlags;
import dev.benchline.runner.run.Anchoring;
import dev.benchline.runner.run.Peaks;
import dev.benchline.runner.run.RunJob;
import dev.benchline.runner.run.Winners;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.Checkouts;
import dev.benchline.runner.source.SuiteOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of a suite: it builds, measures, confirms a sweep's winners, pairs with the anchor, and
 * records.
 */
record SuiteRun(SuiteOptions suite, RunOptions options, Backends backends, JobContext job) {
  /**
   * Empty if the source has nothing to run.
   *
   * @param keeper null to record nothing
   */
  Optional<RunResult> of(Source source, @Nullable RunKeeper keeper) {
    job.processes().throwIfCancelled();
    Checkouts checkouts =
        new Checkouts(
            suite,
            options.anchor == null ? Checkout.Use.ALONE : Checkout.Use.ANCHORED,
            backends,
            job);
    Checkout checkout = checkouts.make(source.folder(), source.revision(), options.variants);
    Share share = ShardShare.of(List.of(checkout), backends);
    PreparedSuite prepared = new PreparedSuite(checkout, share, backends);
    if (source.revision() == null) {
      Plan.requireFound(List.of(prepared.plan()));
    }
    if (prepared.isEmpty()) {
      return Optional.empty();
    }
    PreparedSuite.prepare(List.of(prepared), job.progress());
    if (prepared.listsNothing()) {
      prepared.warnings().forEach(job.progress()::note);
      return Optional.empty();
    }
    Optional<PreparedSuite> anchor =
        Optional.ofNullable(options.anchor)
            .map(
                name ->
                    new PreparedSuite(
                        checkouts.make(null, name, options.variants), share, backends));
    anchor.ifPresent(other -> PreparedSuite.prepare(List.of(other), job.progress()));

    Journal journal =
        new Journal(job.workspace(), warning -> job.progress().note("warning: " + warning));
    AdHocFlags adHoc = new AdHocFlags(options.variants.get(0), checkout);
    UnaryOperator<Run> asRecorded =
        measured ->
            job.redaction()
                .of(
                    adHoc.rename(
                        prepared.withRuntimeVariables(prepared.withUntrackedInputs(measured))));
    Run run =
        asRecorded.apply(
            measure(
                prepared,
                anchor,
                keeper == null ? step -> {} : step -> journal.append(asRecorded.apply(step))));

    Run.Builder reported = run.toBuilder();
    if (keeper != null && (!run.measurements().isEmpty() || share.isPartOfMore())) {
      try {
        keeper.keep(run).forEach(reported::warn);
      } catch (BenchlineException e) {
        throw new Runner.NotKept(new RunResult(run, prepared.plan().typedNames()), e);
      }
    }
    journal.discard();
    return Optional.of(new RunResult(reported.build(), prepared.plan().typedNames()));
  }

  private Run measure(
      PreparedSuite prepared, Optional<PreparedSuite> anchor, Consumer<Run> journal) {
    try (Locks.Held measuring = job.machineLock().forMeasuring(prepared.deviceIds())) {
      Run header =
          options.describe(
              prepared.header(job.environment().clock().instant()).build(), prepared.variants());
      Run run = new RunJob(prepared, options::convergence, options.extras, journal).run(header);
      if (options.sweepTest != null && !run.interrupted()) {
        run = new Winners(prepared, options.sweepTest).addTo(run);
      }
      if (anchor.isPresent() && !run.interrupted()) {
        run = new Anchoring(anchor.get(), prepared).addTo(run);
      }
      return new Peaks(job.cache()).addTo(run);
    }
  }
}
