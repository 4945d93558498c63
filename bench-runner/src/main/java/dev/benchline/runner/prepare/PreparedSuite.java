package dev.benchline.runner.prepare;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.benchline.core.Progress;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RuntimeVariables;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.capture.CaptureJob;
import dev.benchline.runner.command.Executable;
import dev.benchline.runner.command.HarnessBuild;
import dev.benchline.runner.harness.FoundHarness;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.plan.Checkout;
import dev.benchline.runner.plan.CommandDefinition;
import dev.benchline.runner.plan.Plan;
import dev.benchline.runner.plan.Share;
import dev.benchline.runner.plan.SuiteSettings;
import dev.benchline.runner.process.Locks;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.ServerReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One checkout's cases, built and ready to be measured. */
public final class PreparedSuite {
  private final SuiteSettings suite;
  private final Checkout checkout;
  private final Plan plan;
  private final Share share;
  private final JobContext job;
  private final DataFiles data;
  private final Toolchains toolchains;
  private final Preparer preparer;
  private final UntrackedInputs untracked;
  private final List<Executable> executables = new ArrayList<>();
  private final List<HarnessBuild> harnesses = new ArrayList<>();

  public PreparedSuite(SuiteSettings suite, Checkout checkout, Backends backends, JobContext job) {
    this(suite, Share.ALL, checkout, checkout.variants(), backends, job);
  }

  public PreparedSuite(
      SuiteSettings suite,
      Share share,
      Checkout checkout,
      List<Variant> variants,
      Backends backends,
      JobContext job) {
    this.share = share;
    this.suite = suite;
    this.checkout = checkout;
    this.job = job;
    this.plan = new Plan(suite, checkout, variants, backends);
    plan.keepOnly(share);
    this.data = new DataFiles(job);
    this.toolchains = new Toolchains(suite, plan.backends(), job);
    this.preparer = new Preparer(suite, checkout, toolchains, job, data);
    this.untracked = new UntrackedInputs(checkout, suite);
    for (CommandDefinition command :
        Collections2.filter(plan.commands(), one -> share.has(one.name()))) {
      variants.stream()
          .filter(
              variant ->
                  variant.backend().isEmpty() || variant.backend().equals(Series.COMMAND_BACKEND))
          .forEach(
              variant -> executables.add(new Executable(command, variant, suite, checkout, job)));
    }
    for (FoundHarness found :
        Collections2.filter(suite.harnesses(), one -> share.has(one.name()))) {
      variants.forEach(
          variant -> harnesses.add(new HarnessBuild(found, variant, suite, checkout, job)));
    }
  }

  public List<HarnessBuild> harnesses() {
    return harnesses;
  }

  public List<Executable> executables() {
    return executables;
  }

  /** A shard with nothing to do is not empty: the others wait for its result. */
  public boolean isEmpty() {
    return plan.isEmpty() && executables.isEmpty() && harnesses.isEmpty() && !share.isPartOfMore();
  }

  public Checkout checkout() {
    return checkout;
  }

  public List<Variant> variants() {
    return checkout.variants();
  }

  public Plan plan() {
    return plan;
  }

  /** Makes everything that the suites need, so that nothing is built while they are measured. */
  public static void prepare(List<PreparedSuite> suites, SuiteSettings suite, JobContext job) {
    prepare(suites, suite, job, job.progress());
  }

  public static void prepare(
      List<PreparedSuite> suites, SuiteSettings suite, JobContext job, Progress progress) {
    List<ParallelSteps.Step> builds = new ArrayList<>();
    List<ParallelSteps.Step> datasets = new ArrayList<>();
    try (Locks.Held building = job.machineLock().forBuilding()) {
      for (PreparedSuite prepared : suites) {
        prepared.toolchains.requireAny(
            prepared.executables.isEmpty()
                ? prepared.buildable().stream().map(Case::variant).distinct().toList()
                : List.of());
        prepared.executables.forEach(
            executable ->
                builds.add(new ParallelSteps.Step(executable.name(), executable::prepare)));
        prepared.harnesses.forEach(
            harness -> builds.add(new ParallelSteps.Step(harness.name(), harness::prepare)));
        builds.addAll(prepared.preparer.buildSteps(prepared.buildable()));
        prepared
            .plan
            .cases()
            .forEach(
                one ->
                    datasets.add(
                        new ParallelSteps.Step(
                            one.series().label(), () -> prepared.preparer.workload(one))));
      }
      ParallelSteps steps = new ParallelSteps(suite.concurrency(), job, progress);
      steps.run("Compiling", builds);
      suites.forEach(prepared -> prepared.checkout.linkData());
      if (!datasets.isEmpty()) {
        steps.run("Preparing data", datasets);
      }
    }
  }

  /** True if it has only harnesses, and they have been built and list nothing. */
  public boolean listsNothing() {
    return !harnesses.isEmpty()
        && harnesses.stream()
            .allMatch(harness -> harness.benchmarks().isEmpty() && harness.failures().isEmpty());
  }

  /** None, if the compiler of this revision did not build. */
  private List<Case> buildable() {
    return plan.cases().stream().filter(one -> one.setup().failure() == null).toList();
  }

  public boolean isNew(Case one) {
    return checkout.lacks(one.program());
  }

  public JobContext job() {
    return job;
  }

  /** Notes the modules that a server has loaded. */
  public void loaded(Case one, ServerReport report) {
    untracked.addCode(one, report.modules().stream().map(one.setup().files().top()::resolve));
  }

  /**
   * The run, marked dirty if what has been built and run so far depends on a file that its commit
   * lacks.
   */
  public Run withUntrackedInputs(Run run) {
    return untracked.mark(
        run,
        () ->
            Stream.concat(
                executables.stream().flatMap(executable -> executable.build().untrackedInputs()),
                harnesses.stream().flatMap(HarnessBuild::untrackedInputs)));
  }

  /** The run, with the variables that steer runtimes on each main figure. */
  public Run withRuntimeVariables(Run run) {
    Map<String, RuntimeVariables> byVariant = new HashMap<>();
    variants()
        .forEach(
            variant ->
                byVariant.put(
                    variant.name(),
                    RuntimeVariables.among(
                        ImmutableMap.<String, String>builder()
                            .putAll(job.environment().variables())
                            .putAll(variant.environment())
                            .buildKeepingLast())));
    RuntimeVariables inherited = RuntimeVariables.among(job.environment().variables());
    return run.toBuilder()
        .measurements(
            Lists.transform(
                run.measurements(),
                one ->
                    one.series().isMain()
                        ? one.withVariables(
                            byVariant.getOrDefault(one.series().variant(), inherited))
                        : one))
        .build();
  }

  public Attempt<Workload> workload(Case one) {
    return Attempt.of(() -> preparer.workload(one));
  }

  public Workload asReported(Workload workload, ServerReport report) {
    return workload.asReported(report.compiled(), describeBuild(workload.source()));
  }

  /** The launch of a fork, if its framework has a parent to fork; else as it is. */
  public Launch forked(Launch launch) {
    return launch.with(command -> Forks.of(command, job));
  }

  public Host host(Launch launch) {
    return new Host(launch, job, data, !deviceIds().isEmpty());
  }

  public Builder builder(Case one) {
    return toolchains.builder(one.variant());
  }

  Build buildWith(Case one, List<String> moreFlags) throws BenchmarkFailure {
    return toolchains
        .builder(one.variant().overlaidWith(Variant.PLAIN.withFlags(moreFlags)))
        .build(one.program());
  }

  public CompilerDriver.Identity describeBuild(Case one) {
    return toolchains.describeBuild(one);
  }

  public Duration compileTimeout() {
    return suite.compileTimeout();
  }

  public Set<String> deviceIds() {
    return toolchains.deviceIds();
  }

  /** A run with nothing measured in it yet. */
  public Run.Builder header(Instant started) {

    for (Case one : plan.cases()) {
      untracked.add(one, build(one).map(Build::sources).orElse(Set.of()), preparer.dataFiles(one));
    }
    return Run.startedAt(started)
        .revision(checkout.revision())
        .warnings(
            Stream.concat(
                    plan.warnings().stream(),
                    harnesses.stream().flatMap(harness -> harness.warnings().stream()))
                .distinct()
                .toList())
        .programsWithStrayDatasets(plan.programsWithStrayDatasets())
        .machine(toolchains.machine())
        .toolchains(
            Streams.concat(
                    Case.grouped(buildable(), Case::variant).stream()
                        .map(cases -> toolchains.describe(cases.get(0))),
                    executables.stream().map(Executable::toolchain),
                    harnesses.stream().map(HarnessBuild::toolchain))
                .distinct()
                .toList())
        .settings(
            ImmutableMap.<String, String>builder()
                .putAll(suite.described())
                .putAll(share.settings())
                .buildOrThrow());
  }

  /**
   * The size, compile time and so on of the case's program; nothing if it did not build, or another
   * shard reports them.
   */
  public List<Measurement> buildFigures(Case one) {
    return build(one)
        .filter(built -> share.reportsBuildOf(one.program().name()))
        .map(Build::figures)
        .orElse(List.of())
        .stream()
        .map(
            figure ->
                measured(one, one.programSeries(figure.metric()), figure.unit(), figure.value()))
        .toList();
  }

  /**
   * Those of {@link #buildFigures} that hold for this job: a build from the cache took it no time.
   */
  public List<Measurement> freshBuildFigures(Case one) {
    boolean isFromCache = build(one).filter(Build::isFromCache).isPresent();
    return buildFigures(one).stream()
        .filter(figure -> figure.unit().isExact() || !isFromCache)
        .toList();
  }

  public Optional<Build> build(Case one) {
    return Attempt.of(() -> preparer.build(one)).ifSucceeded();
  }

  Measurement measured(Case one, Series series, Unit unit, double value) {
    return new Measurement(
        series, machineName(one), unit, new Outcome.Measured(Samples.of(value)), Map.of());
  }

  public List<Measurement> datasetFigures(Case one, List<Build.Figure> figures) {
    return figures.stream()
        .map(
            figure ->
                measured(
                    one, one.series().withMetric(figure.metric()), figure.unit(), figure.value()))
        .toList();
  }

  public Measurement timing(Case one, Outcome outcome, Map<String, String> details) {
    return new Measurement(
        one.series(), machineName(one), Unit.NANOSECONDS, job.attributable(outcome), details);
  }

  /** The failures of the programs whose test blocks could not be read. */
  public List<Measurement> unreadable() {
    return plan.unreadable().entrySet().stream()
        .map(
            failure ->
                new Measurement(
                    failure.getKey(),
                    toolchains.machine().name(),
                    Unit.NANOSECONDS,
                    failure.getValue(),
                    Map.of()))
        .toList();
  }

  public boolean isOnDevice(Case one) {
    return toolchains.usesDevice(one.variant());
  }

  private String machineName(Case one) {
    return toolchains.machineName(one.variant());
  }

  /** Calls each of some cases once, for a capture. */
  public CaptureJob.Caller caller(List<Case> cases) {
    return change -> {
      if (cases.isEmpty()) {
        throw new BenchmarkFailure(
            Outcome.Cause.TEST_BLOCK,
            "it is compiled for the shapes of its inputs, so it needs a test block with a dataset that is selected");
      }
      try (Host host = host(workload(cases.get(0)).get().launch().with(change))) {
        for (Case one : cases) {
          host.load(one.dataset().entry(), workload(one).get().input()).call();
        }
      }
    };
  }
}
