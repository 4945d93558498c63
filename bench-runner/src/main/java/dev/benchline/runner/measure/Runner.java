package dev.benchline.runner.measure;

import com.google.common.collect.Sets;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunKeeper;
import dev.benchline.core.store.Journal;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Locks;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds, measures and checks a suite. */
public final class Runner {
  private final Store store;
  private final Backends backends;
  private final Progress progress;
  private final Clock clock;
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
    this.store = store;
    this.backends = backends;
    this.progress = progress;
    this.clock = clock;
  }

  /**
   * Measures, and records nothing. A benchmark that fails is a result.
   *
   * @throws BenchlineException if nothing is selected, or no compiler is there
   */
  public RunResult run(Suite suite, RunOptions options) {
    return job(
        bench ->
            measure(suite, options, options.source, bench, null)
                .orElseThrow(() -> Plan.nothingSelected(suite)));
  }

  /** Measures and records. Should this process die, what it had finished is recovered later. */
  public RunResult run(Suite suite, RunOptions options, RunKeeper keeper) {
    return job(
        bench ->
            measure(suite, options, options.source, bench, keeper)
                .orElseThrow(() -> Plan.nothingSelected(suite)));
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
        job(bench -> measure(suite, options, Source.at(commit), bench, keeper))
            .ifPresentOrElse(
                result -> runs.add(result.run()), () -> progress.note("It has nothing to run"));
      }
    } catch (Cancelled e) {
      return runs;
    }
    if (runs.isEmpty() && !commits.isEmpty()) {
      throw Plan.nothingSelected(suite);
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
        new SideChoice(pairing.base(), VariantChoice.of(pairing.baseVariant())),
        new SideChoice(pairing.head(), VariantChoice.of(pairing.headVariant())),
        pairing.compileTime(),
        comparison);
  }

  /** The same, for variants that each revision defines for itself. */
  @Internal
  public <T> T pair(
      Suite suite,
      SideChoice baseSide,
      SideChoice headSide,
      boolean compileTime,
      Function<Sides, T> comparison) {
    return job(
        bench -> {
          Checkouts checkouts = new Checkouts(suite, Checkout.Use.COMPARED, backends, bench);
          Checkout before = checkouts.make(baseSide.source(), List.of(baseSide.variant()));
          Checkout after = checkouts.make(headSide.source(), List.of(headSide.variant()));
          Share share =
              ShardShare.of(
                  suite, () -> List.of(plan(suite, before), plan(suite, after)), progress);
          Stage base = new Stage(suite, share, before, before.variants(), backends, bench);
          Stage head = new Stage(suite, share, after, after.variants(), backends, bench);
          Plan.requireFound(List.of(base.plan(), head.plan()));
          if (base.isEmpty() && head.isEmpty()) {
            throw Plan.nothingSelected(suite);
          }
          Stage.prepare(List.of(base, head), suite, bench);
          try (Locks.Held measuring =
              bench.machineLock().forMeasuring(Sets.union(base.deviceIds(), head.deviceIds()))) {
            return comparison.apply(
                new StagedSides(
                    base, head, compileTime, bench, clock.instant(), new SplittableRandom()));
          }
        });
  }

  /** Examines this machine and its backends. {@link #cancel} stops it too. */
  @Internal
  public Doctor doctor() {
    return new Doctor(this, backends);
  }

  /** Sees inside the compilers. {@link #cancel} stops it too. */
  public Capturer capturer() {
    return new Capturer(this, backends);
  }

  <T> T job(Function<Workbench, T> work) {
    return jobs.run(store, progress, work);
  }

  /**
   * Kills this runner's processes, from any thread. A job that is measuring returns what it had
   * finished, marked as interrupted; one that is not, and any later one, throws {@link Cancelled}.
   */
  public void cancel() {
    jobs.cancel();
  }

  private Plan plan(Suite suite, Checkout checkout) {
    return new Plan(suite, checkout, checkout.variants(), backends);
  }

  private Optional<RunResult> measure(
      Suite suite, RunOptions options, Source source, Workbench bench, @Nullable RunKeeper keeper) {
    bench.children().throwIfCancelled();
    Checkouts checkouts =
        new Checkouts(
            suite,
            options.anchor == null ? Checkout.Use.ALONE : Checkout.Use.ANCHORED,
            backends,
            bench);
    Checkout checkout = checkouts.make(source, options.variants);
    Share share = ShardShare.of(suite, () -> List.of(plan(suite, checkout)), progress);
    Stage stage = new Stage(suite, share, checkout, checkout.variants(), backends, bench);
    if (source.revision() == null) {
      Plan.requireFound(List.of(stage.plan()));
    }
    if (stage.isEmpty()) {
      return Optional.empty();
    }
    Stage.prepare(List.of(stage), suite, bench);
    Optional<Anchoring> anchoring =
        Optional.ofNullable(options.anchor)
            .map(anchor -> checkouts.make(Source.at(anchor), options.variants))
            .map(
                anchor ->
                    new Anchoring(
                        IntStream.range(0, options.variants.size())
                            .mapToObj(
                                i ->
                                    new Anchoring.Stages(
                                        new Stage(
                                            suite,
                                            share,
                                            anchor,
                                            List.of(anchor.variants().get(i)),
                                            backends,
                                            bench),
                                        new Stage(
                                            suite,
                                            share,
                                            checkout,
                                            List.of(checkout.variants().get(i)),
                                            backends,
                                            bench)))
                            .toList(),
                        bench));
    anchoring.ifPresent(pairs -> Stage.prepare(pairs.stages(), suite, bench));
    Journal journal =
        new Journal(bench.workspace(), warning -> progress.note("warning: " + warning));
    AdHocFlags adHoc = new AdHocFlags(options.variants.get(0), checkout);
    UnaryOperator<Run> asRecorded =
        measured -> bench.redaction().of(adHoc.rename(stage.withUntrackedInputs(measured)));
    Run plain =
        new RunJob(
                stage,
                options,
                bench,
                keeper == null ? step -> {} : step -> journal.append(asRecorded.apply(step)))
            .run(clock);
    Run run =
        asRecorded.apply(
            anchoring
                .filter(pairs -> !plain.interrupted())
                .map(pairs -> pairs.addTo(plain))
                .orElse(plain));
    Run.Builder reported = run.toBuilder();
    if (keeper != null && (!run.measurements().isEmpty() || share.isPartOfMore())) {
      try {
        keeper.keep(run).forEach(reported::warn);
      } catch (BenchlineException e) {
        throw new NotKept(new RunResult(run, stage.plan().typedNames()), e);
      }
    }
    journal.discard();
    return Optional.of(new RunResult(reported.build(), stage.plan().typedNames()));
  }
}
