package dev.benchline.runner.measure;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Environment;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunKeeper;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.benchmark.process.CommandLines;
import dev.benchline.runner.benchmark.process.CommandSettings;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.plan.Plan;
import dev.benchline.runner.plan.ShardShare;
import dev.benchline.runner.plan.Share;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.Checkouts;
import dev.benchline.runner.source.SuiteOptions;
import dev.benchline.runner.source.VariantChoice;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds, measures and checks a suite. */
public final class Runner {
  private final Store store;
  private final Backends backends;
  private final Progress progress;
  private final Environment environment;
  private final Supplier<Extensions> extensions;
  private final Set<JobContext> running = new HashSet<>();
  private boolean cancelled;

  /** A run was measured, but could not be put into history. */
  public static final class NotKept extends BenchlineException {
    private final transient RunResult result;
    private final transient List<Run> earlier = new ArrayList<>();

    NotKept(RunResult result, BenchlineException cause) {
      super("the run is not in history: " + cause.getMessage(), cause);
      this.result = result;
    }

    public RunResult result() {
      return result;
    }

    /** The runs of a range up to this one, which is the last. */
    public List<Run> runs() {
      return ImmutableList.<Run>builder().addAll(earlier).add(result.run()).build();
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
        new Environment(
            Environment.PROCESS.folder(),
            Environment.PROCESS.variables(),
            clock,
            Environment.PROCESS.executor()),
        () -> Extensions.all(List.of()));
  }

  @Internal
  public Runner(
      Store store,
      Backends backends,
      Progress progress,
      Environment environment,
      Supplier<Extensions> extensions) {
    this.store = store;
    this.backends = backends;
    this.progress = progress;
    this.environment = environment;
    this.extensions = extensions;
  }

  /**
   * Measures, and records nothing. A benchmark that fails is a result.
   *
   * @throws BenchlineException if nothing is selected, or no compiler is there
   */
  public RunResult run(Suite suite, RunOptions options) {
    return measure(suite, options, options.source, null)
        .orElseThrow(() -> Plan.nothingSelected(suite.options()));
  }

  /** Measures and records. Should this process die, what it had finished is recovered later. */
  public RunResult run(Suite suite, RunOptions options, RunKeeper keeper) {
    return measure(suite, options, options.source, keeper)
        .orElseThrow(() -> Plan.nothingSelected(suite.options()));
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
        measure(suite, options, Source.at(commit), keeper)
            .ifPresentOrElse(
                result -> runs.add(result.run()), () -> progress.note("It has nothing to run"));
      }
    } catch (Cancelled e) {
      return runs;
    } catch (NotKept e) {
      e.earlier.addAll(runs);
      throw e;
    }
    if (runs.isEmpty() && !commits.isEmpty()) {
      throw Plan.nothingSelected(suite.options());
    }
    return runs;
  }

  private Optional<RunResult> measure(
      Suite suite, RunOptions options, Source source, @Nullable RunKeeper keeper) {
    try (JobContext job = startJob()) {
      return new SuiteRun(suite.options(), options, backends, job).of(source, keeper);
    }
  }

  /**
   * Builds both sides, and hands them to {@code comparison} while the machine is locked for it, as
   * in {@code runner.pair(suite, pairing, new AbComparer(options, progress)::compare)}.
   */
  public <T> T pair(Suite suite, Pairing pairing, Function<Sides, T> comparison) {
    try (PairSession sides =
        open(
            suite,
            pairing.base(),
            VariantChoice.of(pairing.baseVariant()),
            pairing.head(),
            VariantChoice.of(pairing.headVariant()),
            pairing.compileTime())) {
      return comparison.apply(sides);
    }
  }

  /** Builds both sides. Each revision looks its variant up in its own definitions. */
  @Internal
  public PairSession open(
      Suite given,
      Source before,
      VariantChoice baseVariant,
      Source after,
      VariantChoice headVariant,
      boolean compileTime) {
    SuiteOptions suite = given.options();
    return open(
        job -> {
          Checkouts checkouts = new Checkouts(suite, Checkout.Use.COMPARED, backends, job);
          List<Checkout> both =
              List.of(
                  checkouts.make(before.folder(), before.revision(), List.of(baseVariant)),
                  checkouts.make(after.folder(), after.revision(), List.of(headVariant)));
          Share share = ShardShare.of(both, backends);
          PreparedSuite base = new PreparedSuite(both.get(0), share, backends);
          PreparedSuite head = new PreparedSuite(both.get(1), share, backends);
          Plan.requireFound(List.of(base.plan(), head.plan()));
          if (base.isEmpty() && head.isEmpty()) {
            throw Plan.nothingSelected(suite);
          }
          PreparedSuite.prepare(List.of(base, head), job.progress());
          if (base.listsNothing() && head.listsNothing()) {
            head.warnings().forEach(job.progress()::note);
            throw Plan.nothingSelected(suite);
          }
          return PairSession.of(checkouts, base, head, compileTime, backends);
        });
  }

  /**
   * Makes typed commands into sides. In each of {@code groups}, the first is the base of the
   * others.
   */
  @Internal
  public PairSession open(
      List<List<CommandLines>> groups, CommandSettings settings, Machine machine) {
    return open(job -> PairSession.ofCommands(groups, settings, machine, job));
  }

  /** The session takes the job over. */
  private PairSession open(Function<JobContext, PairSession> opening) {
    JobContext job = startJob();
    try {
      return opening.apply(job);
    } catch (RuntimeException | Error e) {
      try (job) {
        throw e;
      }
    }
  }

  @Internal
  public Backends backends() {
    return backends;
  }

  /** Sees inside the compilers. {@link #cancel} stops it too. */
  public Capturer capturer() {
    return new Capturer(this, backends);
  }

  /** A job that {@link #cancel} reaches. The caller closes it. */
  @Internal
  public synchronized JobContext startJob() {
    JobContext job = new JobContext(store, progress, environment, extensions);
    running.add(job);
    job.onClose(() -> forget(job));
    if (cancelled) {
      job.processes().cancel();
    }
    return job;
  }

  private synchronized void forget(JobContext job) {
    running.remove(job);
  }

  /**
   * Kills this runner's processes, from any thread. A job that is measuring returns what it had
   * finished, marked as interrupted; one that is not, and any later one, throws {@link Cancelled}.
   */
  public synchronized void cancel() {
    cancelled = true;
    running.forEach(job -> job.processes().cancel());
  }
}
