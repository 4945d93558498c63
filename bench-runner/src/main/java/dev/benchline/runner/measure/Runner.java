package dev.benchline.runner.measure;

import com.google.common.collect.Sets;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Environment;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunKeeper;
import dev.benchline.core.store.Journal;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.pair.PreparedSides;
import dev.benchline.runner.plan.Checkout;
import dev.benchline.runner.plan.Checkouts;
import dev.benchline.runner.plan.Plan;
import dev.benchline.runner.plan.ShardShare;
import dev.benchline.runner.plan.Share;
import dev.benchline.runner.plan.SideChoice;
import dev.benchline.runner.plan.SuiteSettings;
import dev.benchline.runner.plan.VariantChoice;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.process.Locks;
import dev.benchline.runner.proof.Experiments;
import dev.benchline.runner.run.AdHocFlags;
import dev.benchline.runner.run.Anchoring;
import dev.benchline.runner.run.Peaks;
import dev.benchline.runner.run.RunJob;
import dev.benchline.runner.run.Winners;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds, measures and checks a suite. */
public final class Runner {
  private final Store store;
  private final Backends backends;
  private final Progress progress;
  private final Environment environment;
  private final Supplier<Extensions> extensions;
  private final Jobs jobs = new Jobs();

  /** A run was measured, but could not be put into history. */
  public static final class NotKept extends BenchlineException {
    private final transient RunResult result;

    NotKept(RunResult result, BenchlineException cause) {
      super("the run is not in history: " + cause.getMessage(), cause);
      this.result = result;
    }

    public RunResult result() {
      return result;
    }
  }

  /** Uses the built-in backends, and shows no progress. */
  public Runner(Store store) {
    this(store, new Backends(), Progress.SILENT, Clock.systemUTC());
  }

  /** Builds and inputs are cached in {@code store}, whether or not runs are recorded. */
  public Runner(Store store, Backends backends, Progress progress, Clock clock) {
    this(
        store,
        backends,
        progress,
        new Environment(Environment.PROCESS.folder(), Environment.PROCESS.variables(), clock),
        () -> Extensions.all(List.of()));
  }

  @Internal
  public Runner(
      Store store,
      Backends backends,
      Progress progress,
      Environment environment,
      Supplier<Extensions> extensions) {
    this.extensions = extensions;
    this.store = store;
    this.backends = backends;
    this.progress = progress;
    this.environment = environment;
  }

  /**
   * Measures, and records nothing. A benchmark that fails is a result.
   *
   * @throws BenchlineException if nothing is selected, or no compiler is there
   */
  public RunResult run(Suite suite, RunOptions options) {
    return job(
        job ->
            measure(suite, options, options.source, job, null)
                .orElseThrow(() -> Plan.nothingSelected(suite.settings())));
  }

  /** Measures and records. Should this process die, what it had finished is recovered later. */
  public RunResult run(Suite suite, RunOptions options, RunKeeper keeper) {
    return job(
        job ->
            measure(suite, options, options.source, job, keeper)
                .orElseThrow(() -> Plan.nothingSelected(suite.settings())));
  }

  /**
   * Measures each of the commits in turn. One that has none of the suite yet is passed over.
   *
   * @param keeper null to record nothing
   */
  public List<Run> runEach(
      Suite suite, RunOptions options, List<String> commits, @Nullable RunKeeper keeper) {
    List<Run> runs = new ArrayList<>();
    try {
      for (String commit : commits) {
        progress.note(
            "Revision "
                + Revision.label(commit).shortId()
                + " ("
                + (commits.indexOf(commit) + 1)
                + " of "
                + commits.size()
                + ")");
        job(job -> measure(suite, options, Source.at(commit), job, keeper))
            .ifPresentOrElse(
                result -> runs.add(result.run()), () -> progress.note("It has nothing to run"));
      }
    } catch (Cancelled e) {
      return runs;
    }
    if (runs.isEmpty() && !commits.isEmpty()) {
      throw Plan.nothingSelected(suite.settings());
    }
    return runs;
  }

  /**
   * Builds both sides, and hands them to {@code comparison} while the machine is locked for it, as
   * in {@code runner.pair(suite, pairing, new AbComparer(options, progress)::compare)}.
   */
  public <T> T pair(Suite suite, Pairing pairing, Function<Sides, T> comparison) {
    return pair(
        suite,
        pairing.base().with(List.of(VariantChoice.of(pairing.baseVariant()))),
        pairing.head().with(List.of(VariantChoice.of(pairing.headVariant()))),
        pairing.compileTime(),
        comparison);
  }

  /** The same, for variants that each revision defines for itself. */
  @Internal
  public <T> T pair(
      Suite given,
      SideChoice baseSide,
      SideChoice headSide,
      boolean compileTime,
      Function<Sides, T> comparison) {
    SuiteSettings suite = given.settings();
    return job(
        job -> {
          Checkouts checkouts = new Checkouts(suite, Checkout.Use.COMPARED, backends, job);
          Checkout before = checkouts.make(baseSide);
          Checkout after = checkouts.make(headSide);
          Share share =
              ShardShare.of(
                  suite, () -> List.of(plan(suite, before), plan(suite, after)), progress);
          PreparedSuite base =
              new PreparedSuite(suite, share, before, before.variants(), backends, job);
          PreparedSuite head =
              new PreparedSuite(suite, share, after, after.variants(), backends, job);
          Plan.requireFound(List.of(base.plan(), head.plan()));
          if (base.isEmpty() && head.isEmpty()) {
            throw Plan.nothingSelected(suite);
          }
          PreparedSuite.prepare(List.of(base, head), suite, job);
          if (base.listsNothing() && head.listsNothing()) {
            head.harnesses().forEach(harness -> harness.warnings().forEach(progress::note));
            throw Plan.nothingSelected(suite);
          }
          try (Locks.Held measuring =
              job.machineLock().forMeasuring(Sets.union(base.deviceIds(), head.deviceIds()))) {
            return comparison.apply(
                new PreparedSides(
                        base,
                        head,
                        compileTime,
                        job,
                        environment.clock().instant(),
                        new SplittableRandom())
                    .with(new Experiments(suite, checkouts, base, head, backends)::on));
          }
        });
  }

  @Internal
  public Backends backends() {
    return backends;
  }

  /** Sees inside the compilers. {@link #cancel} stops it too. */
  public Capturer capturer() {
    return new Capturer(this, backends);
  }

  @Internal
  public <T> T job(Function<JobContext, T> work) {
    return jobs.run(new JobContext(store, progress, environment, extensions), work);
  }

  /**
   * Kills this runner's processes, from any thread. A job that is measuring returns what it had
   * finished, marked as interrupted; one that is not, and any later one, throws {@link Cancelled}.
   */
  public void cancel() {
    jobs.cancel();
  }

  private Plan plan(SuiteSettings suite, Checkout checkout) {
    return new Plan(suite, checkout, checkout.variants(), backends);
  }

  private Optional<RunResult> measure(
      Suite given, RunOptions options, Source source, JobContext job, @Nullable RunKeeper keeper) {
    SuiteSettings suite = given.settings();
    job.children().throwIfCancelled();
    Checkouts checkouts =
        new Checkouts(
            suite,
            options.anchor == null ? Checkout.Use.ALONE : Checkout.Use.ANCHORED,
            backends,
            job);
    Checkout checkout = checkouts.make(source.with(options.variants));
    Share share = ShardShare.of(suite, () -> List.of(plan(suite, checkout)), progress);
    PreparedSuite prepared =
        new PreparedSuite(suite, share, checkout, checkout.variants(), backends, job);
    if (source.revision() == null) {
      Plan.requireFound(List.of(prepared.plan()));
    }
    if (prepared.isEmpty()) {
      return Optional.empty();
    }
    PreparedSuite.prepare(List.of(prepared), suite, job);
    if (prepared.listsNothing()) {
      prepared.harnesses().forEach(harness -> harness.warnings().forEach(progress::note));
      return Optional.empty();
    }
    Optional<Anchoring> anchoring =
        Optional.ofNullable(options.anchor)
            .map(anchor -> checkouts.make(Source.at(anchor).with(options.variants)))
            .map(
                anchor ->
                    new Anchoring(
                        IntStream.range(0, options.variants.size())
                            .mapToObj(
                                i ->
                                    new Anchoring.Both(
                                        new PreparedSuite(
                                            suite,
                                            share,
                                            anchor,
                                            List.of(anchor.variants().get(i)),
                                            backends,
                                            job),
                                        new PreparedSuite(
                                            suite,
                                            share,
                                            checkout,
                                            List.of(checkout.variants().get(i)),
                                            backends,
                                            job)))
                            .toList(),
                        job));
    anchoring.ifPresent(pairs -> PreparedSuite.prepare(pairs.suites(), suite, job));
    Journal journal = new Journal(job.workspace(), warning -> progress.note("warning: " + warning));
    AdHocFlags adHoc = new AdHocFlags(options.variants.get(0), checkout);
    UnaryOperator<Run> asRecorded =
        measured ->
            job.redaction()
                .of(
                    adHoc.rename(
                        prepared.withRuntimeVariables(prepared.withUntrackedInputs(measured))));
    Run plain =
        new RunJob(
                prepared,
                options.settings(),
                job,
                keeper == null ? step -> {} : step -> journal.append(asRecorded.apply(step)))
            .run(environment.clock());
    Run judged =
        new Peaks(store)
            .addTo(
                options.referee == null || plain.interrupted()
                    ? plain
                    : new Winners(prepared, options.referee).addTo(plain));
    Run run =
        asRecorded.apply(
            anchoring
                .filter(pairs -> !judged.interrupted())
                .map(pairs -> pairs.addTo(judged))
                .orElse(judged));
    Run.Builder reported = run.toBuilder();
    if (keeper != null && (!run.measurements().isEmpty() || share.isPartOfMore())) {
      try {
        keeper.keep(run).forEach(reported::warn);
      } catch (BenchlineException e) {
        throw new NotKept(new RunResult(run, prepared.plan().typedNames()), e);
      }
    }
    journal.discard();
    return Optional.of(new RunResult(reported.build(), prepared.plan().typedNames()));
  }
}
