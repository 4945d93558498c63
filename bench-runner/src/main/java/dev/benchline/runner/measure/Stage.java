package dev.benchline.runner.measure;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableMap;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Locks;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.ServerReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One checkout's cases, built and ready to be measured. */
final class Stage {
  private final Suite suite;
  private final Checkout checkout;
  private final Plan plan;
  private final Share share;
  private final Workbench bench;
  private final DataFiles data;
  private final Toolchains toolchains;
  private final Preparer preparer;
  private final UntrackedInputs untracked;
  private final List<Executable> executables = new ArrayList<>();

  Stage(Suite suite, Checkout checkout, Backends backends, Workbench bench) {
    this(suite, Share.ALL, checkout, checkout.variants(), backends, bench);
  }

  Stage(
      Suite suite,
      Share share,
      Checkout checkout,
      List<Variant> variants,
      Backends backends,
      Workbench bench) {
    this.share = share;
    this.suite = suite;
    this.checkout = checkout;
    this.bench = bench;
    this.plan = new Plan(suite, checkout, variants, backends);
    plan.keepOnly(share);
    this.data = new DataFiles(bench);
    this.toolchains = new Toolchains(suite, plan.backends(), bench);
    this.preparer = new Preparer(suite, checkout, toolchains, bench, data);
    this.untracked = new UntrackedInputs(checkout, suite);
    for (ExternalCommand command :
        Collections2.filter(plan.commands(), one -> share.has(one.name()))) {
      variants.stream()
          .filter(
              variant ->
                  variant.backend().isEmpty() || variant.backend().equals(ExternalCommand.BACKEND))
          .forEach(
              variant -> executables.add(new Executable(command, variant, suite, checkout, bench)));
    }
  }

  List<Executable> executables() {
    return executables;
  }

  /** A shard with nothing to do is not empty: the others wait for its result. */
  boolean isEmpty() {
    return plan.isEmpty() && executables.isEmpty() && !share.isPartOfMore();
  }

  Variant firstVariant() {
    return checkout.variants().get(0);
  }

  Plan plan() {
    return plan;
  }

  /** Makes everything that the stages need, so that nothing is built while they are measured. */
  static void prepare(List<Stage> stages, Suite suite, Workbench bench) {
    List<Steps.Step> builds = new ArrayList<>();
    List<Steps.Step> datasets = new ArrayList<>();
    try (Locks.Held building = bench.machineLock().forBuilding()) {
      for (Stage stage : stages) {
        stage.toolchains.requireAny(
            stage.executables.isEmpty()
                ? stage.buildable().stream().map(Case::variant).distinct().toList()
                : List.of());
        stage.executables.forEach(
            executable -> builds.add(new Steps.Step(executable.name(), executable::prepare)));
        builds.addAll(stage.preparer.buildSteps(stage.buildable()));
        stage
            .plan
            .cases()
            .forEach(
                one ->
                    datasets.add(
                        new Steps.Step(one.series().label(), () -> stage.preparer.workload(one))));
      }
      Steps steps = new Steps(suite.concurrency, bench);
      steps.run("Compiling", builds);
      stages.forEach(stage -> stage.checkout.linkData());
      steps.run("Preparing data", datasets);
    }
  }

  /** None, if the compiler of this revision did not build. */
  private List<Case> buildable() {
    return plan.cases().stream().filter(one -> one.setup().failure() == null).toList();
  }

  boolean isNew(Case one) {
    return checkout.lacks(one.program());
  }

  Workbench bench() {
    return bench;
  }

  /** Notes the modules that a server has loaded. */
  void loaded(Case one, ServerReport report) {
    untracked.addCode(one, report.modules().stream().map(one.setup().files().top()::resolve));
  }

  /**
   * The run, marked dirty if what has been built and run so far depends on a file that its commit
   * lacks.
   */
  Run withUntrackedInputs(Run run) {
    return untracked.mark(run, executables);
  }

  Attempt<Workload> workload(Case one) {
    return Attempt.of(() -> preparer.workload(one));
  }

  Host host(Launch launch) {
    return new Host(launch, bench, data);
  }

  Builder builder(Case one) {
    return toolchains.builder(one.variant());
  }

  CompilerDriver.Identity describeBuild(Case one) {
    return toolchains.describeBuild(one);
  }

  Duration compileTimeout() {
    return suite.compileTimeout;
  }

  Set<String> deviceIds() {
    return toolchains.deviceIds();
  }

  /** A run with nothing measured in it yet. */
  Run.Builder header(Instant started) {

    for (Case one : plan.cases()) {
      untracked.add(one, build(one).map(Build::sources).orElse(Set.of()), preparer.dataFiles(one));
    }
    return Run.startedAt(started)
        .revision(checkout.revision())
        .warnings(plan.warnings())
        .machine(toolchains.machine())
        .toolchains(
            Stream.concat(
                    Case.grouped(buildable(), Case::variant).stream()
                        .map(cases -> toolchains.describe(cases.get(0))),
                    executables.stream().map(Executable::toolchain))
                .distinct()
                .toList())
        .settings(
            ImmutableMap.<String, String>builder()
                .putAll(suite.settings())
                .putAll(share.settings())
                .buildOrThrow());
  }

  /**
   * The size, compile time and so on of the case's program; nothing if it did not build, or another
   * shard reports them.
   */
  List<Measurement> buildFigures(Case one) {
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

  Optional<Build> build(Case one) {
    return Attempt.of(() -> preparer.build(one)).ifSucceeded();
  }

  Measurement measured(Case one, Series series, Unit unit, double value) {
    return new Measurement(
        series, machineName(one), unit, new Outcome.Measured(Samples.of(value)), Map.of());
  }

  List<Measurement> datasetFigures(Case one, List<Build.Figure> figures) {
    return figures.stream()
        .map(
            figure ->
                measured(
                    one, one.series().withMetric(figure.metric()), figure.unit(), figure.value()))
        .toList();
  }

  Measurement timing(Case one, Outcome outcome, Map<String, String> details) {
    return new Measurement(
        one.series(), machineName(one), Unit.NANOSECONDS, bench.attributable(outcome), details);
  }

  /** The failures of the programs whose test blocks could not be read. */
  List<Measurement> unreadable() {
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

  boolean isOnDevice(Case one) {
    return toolchains.usesDevice(one.variant());
  }

  private String machineName(Case one) {
    return toolchains.machineName(one.variant());
  }
}
