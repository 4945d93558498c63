package dev.benchline.runner.benchmark.server;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Data;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Parameters;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.benchmark.BenchmarkBuild;
import dev.benchline.runner.benchmark.Output;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.Session;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.NamedFiles;
import dev.benchline.runner.source.SuiteOptions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes the executables, inputs and expected outputs of cases, each once. Thread-safe. */
final class Preparer {
  private static final String RESULTS = "values";

  /** Far from the seeds of the usual input, which count the arguments from 1. */
  private static final long ANOTHER_SEED = 1_000_000;

  private final SuiteOptions suite;
  private final Checkout checkout;
  private final Toolchains toolchains;
  private final JobContext job;
  private final DataFiles data;
  private final Once<Path, Optional<String>> fingerprints = new Once<>();
  private final Once<Case, Workload> workloads = new Once<>();
  private final Once<Case, Optional<Workload>> reseeded = new Once<>();

  Preparer(
      SuiteOptions suite,
      Checkout checkout,
      Toolchains toolchains,
      JobContext job,
      DataFiles data) {
    this.suite = suite;
    this.checkout = checkout;
    this.toolchains = toolchains;
    this.job = job;
    this.data = data;
  }

  /** One step for each executable that the cases need, references included. */
  List<BenchmarkBuild.Step> buildSteps(List<Case> cases) {
    Map<List<Object>, BenchmarkBuild.Step> builds = new LinkedHashMap<>();
    for (Case one : cases) {
      Program program = one.program();
      builds.putIfAbsent(
          List.of(program, one.variant()),
          new BenchmarkBuild.Step(program.name(), () -> build(one)));
      if (one.dataset().expected() instanceof Data.Reference && !takesResultFromBase(one)) {
        Reference reference = new Reference(one, suite);
        Attempt.of(() -> reference.builder(toolchains))
            .ifSucceeded()
            .ifPresent(
                builder ->
                    builds.putIfAbsent(
                        List.of(reference.program(), builder.variant()),
                        new BenchmarkBuild.Step(
                            program.name(), () -> builder.build(reference.program()))));
      }
    }
    return List.copyOf(builds.values());
  }

  Workload workload(Case one) throws BenchmarkFailure {
    return workloads.get(one, () -> Attempt.of(() -> prepare(one)).get());
  }

  Build build(Case one) throws BenchmarkFailure {
    one.setup().requireReady();
    Builder builder = toolchains.builder(one);
    try {
      return suite.skipCompilation ? builder.prebuilt(one.program()) : builder.build(one.program());
    } catch (BenchmarkFailure e) {
      throw one.setup().files().explained(e);
    }
  }

  /**
   * A reference that the compiler under test makes from the same code has that compiler's faults.
   */
  private boolean takesResultFromBase(Case one) {
    return checkout.use() == Checkout.Use.COMPARED
        && suite.referenceCompiler == null
        && !new Reference(one, suite).isOtherCode();
  }

  private Workload prepare(Case one) throws BenchmarkFailure {
    Build build = build(one);
    CompilerDriver compiler = toolchains.builder(one).compiler();
    one.setup().files().requireNamedBy(one.setup().given());
    Optional<String> fingerprint = fingerprint(build, compiler);
    Input input;
    Expectation expected;
    try {
      input = input(one, compiler, 0);
      expected = expected(one, fingerprint, 0);
    } catch (BenchmarkFailure e) {
      throw e.within(one.program().name() + ":" + one.dataset().line());
    }

    Launch launch = launch(one, build);
    toolchains.findDevice(one, launch.command());
    return new Workload(
        one,
        compiler,
        build,
        launch,
        input,
        expected,
        tolerance(one, expected),
        fingerprint,
        settingsHash(one),
        List.of());
  }

  Launch launch(Case one, Build build) throws BenchmarkFailure {
    return toolchains.launch(
        one.variant(), serverCommand(one, toolchains.builder(one).compiler(), build));
  }

  /** The workload on other random values. Empty unless it has such values, and a reference. */
  Optional<Workload> reseeded(Case one) throws BenchmarkFailure {
    Workload usual = workload(one);
    boolean isRandom =
        one.dataset().input() instanceof Data.Generated generated
            && generated.items().stream().anyMatch(item -> item.constant() == null);
    boolean hasReference =
        !Set.of(Output.Basis.STATED, Output.Basis.NONE).contains(usual.expected().basis());
    return reseeded.get(
        one,
        () ->
            !isRandom || !hasReference
                ? Optional.empty()
                : Optional.of(
                    usual.on(
                        input(one, usual.compiler(), ANOTHER_SEED),
                        expected(one, usual.fingerprint(), ANOTHER_SEED))));
  }

  private Optional<String> fingerprint(Build build, CompilerDriver compiler)
      throws BenchmarkFailure {
    return fingerprints.get(
        build.artifact(),
        () ->
            compiler.opensFiles(build.sources())
                ? Optional.empty()
                : compiler
                    .runtimeHash(build.artifact())
                    .map(
                        runtime ->
                            Hashes.of(compiler.artifactHash(build.artifact(), job), runtime)));
  }

  /**
   * A side's tree lacks the data that git does not track, which is then taken from the working
   * tree.
   */
  private Path dataFolder(Case one, Data wanted) {
    Path folder = one.program().folder();
    Path usual =
        one.setup().files().userRoot().resolve(one.program().root().relativize(folder)).normalize();
    boolean ownFirst = !suite.sameSuite && !checkout.isLent(one.program(), one.setup());
    boolean fromThere =
        NamedFiles.in(wanted)
            .anyMatch(
                name ->
                    new File(usual.toFile(), name).isFile()
                        && !(ownFirst && new File(folder.toFile(), name).isFile()));
    return fromThere ? usual : folder;
  }

  /** The files of a case that are no code. */
  Stream<Path> dataFiles(Case one) {
    return Stream.concat(NamedFiles.of(one.program(), one.dataset()), tuningFile(one).stream());
  }

  /** Variables that only steer the build are left out: the fingerprint shows what they did. */
  private String settingsHash(Case one) {
    Set<String> forBuild = toolchains.identity(one).environment().keySet();
    Map<String, String> forServer =
        Maps.filterKeys(one.setup().given().environment(), name -> !forBuild.contains(name));
    return Hashes.of(
        one.variant().serverOptions(), forServer, tuningFile(one).map(job::hash).orElse(""));
  }

  private Input input(Case one, CompilerDriver reader, long seedOffset) throws BenchmarkFailure {
    return data.input(
        one.dataset().input(),
        dataFolder(one, one.dataset().input()),
        reader.readsText(),
        suite.distinctSeeds || !one.program().extension().equals("fut"),
        seedOffset);
  }

  private Optional<Path> tuningFile(Case one) {
    return Optional.ofNullable(suite.tuningExtension)
        .map(extension -> Path.of(one.program().file() + "." + extension))
        .filter(Files::isRegularFile);
  }

  private Command serverCommand(Case one, CompilerDriver compiler, Build build)
      throws BenchmarkFailure {
    Command command =
        compiler.server(build.artifact(), one.program()).then(one.variant().serverOptions());
    command =
        command.then(
            tuningFile(one).map(file -> List.of("--tuning", file.toString())).orElse(List.of()));
    if (suite.cacheExtension != null) {
      Path folder = job.cache().get("kernels", build.key(), empty -> {});
      command =
          command.then(
              List.of("--cache-file", folder.resolve("cache." + suite.cacheExtension).toString()));
    }
    command =
        one.setup()
            .files()
            .own(command, one.setup().given())
            .with(Parameters.asVariable(one.variant()))
            .with(one.variant().coldCache() ? Map.of("BENCHLINE_COLD_CACHE", "1") : Map.of());
    return suite.runner == null
        ? command
        : command.under(
            List.of(
                suite.runner.contains("/")
                    ? one.setup()
                        .files()
                        .tool(
                            job.environment().folder().resolve(suite.runner).normalize().toString())
                    : suite.runner));
  }

  private Expectation expected(Case one, Optional<String> fingerprint, long seedOffset)
      throws BenchmarkFailure {
    Data expected = one.dataset().expected();
    if (expected == null) {
      return Expectation.NOTHING;
    } else if (!(expected instanceof Data.Reference)) {
      return new Expectation(Output.Basis.STATED, data.values(expected, dataFolder(one, expected)));
    } else if (takesResultFromBase(one)) {
      return new Expectation(Output.Basis.BASE, null);
    }
    Expectation reference;
    try {
      reference = reference(one, fingerprint, seedOffset);
    } catch (BenchmarkFailure e) {
      if (!one.variant().parameters().isEmpty() && e.outcome().cause() == Outcome.Cause.COMPILE) {
        // The source needs the values of a sweep, whose variants then check each other.
        return Expectation.NOTHING;
      }
      throw new BenchmarkFailure(
          Outcome.Cause.REFERENCE,
          "the reference build could not make the auto output: " + e.getMessage());
    }
    Outcome.Failed flaw = Results.flawAsReference(requireNonNull(reference.values())).orElse(null);
    if (flaw != null) {
      throw new BenchmarkFailure(flaw.cause(), flaw.message());
    }
    return reference;
  }

  /** It is kept between jobs only if a fingerprint covers all that made it. */
  private Expectation reference(Case one, Optional<String> tested, long seedOffset)
      throws BenchmarkFailure {
    Reference reference = new Reference(one, suite);
    Builder builder = reference.builder(toolchains);
    Build build = builder.build(reference.program());
    String entry = reference.entry();
    Input input = input(one, builder.compiler(), seedOffset);
    List<String> options = builder.variant().serverOptions();
    // An overrun is reported of the build under test, where a sanitizer can give its line.
    Map<String, String> unchecked = Map.of("BENCHLINE_GUARDS", "unchecked");
    Tools.Maker compute =
        folder -> {
          Launch launch =
              toolchains.launch(
                  builder.variant(),
                  one.setup()
                      .files()
                      .own(
                          builder
                              .compiler()
                              .server(build.artifact(), reference.program())
                              .then(options)
                              .with(unchecked),
                          one.setup().given()));
          try (Host host =
              new Host(launch.withLongerTimeout(), one.setup().files().job(), data, () -> {})) {
            Session session = host.load(entry, input);
            session.call();
            session.storeResults(folder.resolve(RESULTS));
          }
        };
    Optional<String> fingerprint = fingerprint(build, builder.compiler());
    String key =
        Hashes.of(
            fingerprint.orElse(build.key() + one.setup().files().top()),
            builder.variant().environment(),
            options,
            entry,
            input.hash());
    Path folder =
        fingerprint.isPresent()
            ? job.cache().get("references", key, compute)
            : job.cache().forThisJob(key, compute);
    boolean isOwn =
        tested.isPresent()
            && tested.equals(fingerprint)
            && !reference.isOtherCode()
            && suite.referenceCompiler == null;
    return new Expectation(
        isOwn ? Output.Basis.OWN_BUILD : Output.Basis.REFERENCE,
        data.values(folder.resolve(RESULTS)));
  }

  /** Futhark's suites state their outputs to a few digits of the largest element. */
  private Tolerance tolerance(Case one, Expectation expected) {
    Series series = one.series();
    boolean isStatedInFuthark =
        expected.basis() == Output.Basis.STATED && one.program().extension().equals("fut");
    return suite.tolerances.stream()
        .filter(
            rule ->
                rule.benchmark().matches(series.benchmark())
                    && rule.dataset().matches(series.dataset()))
        .map(Tolerance.Rule::tolerance)
        .findFirst()
        .orElse(
            isStatedInFuthark
                ? new Tolerance(Tolerance.Mode.SCALED, Tolerance.DEFAULT.amount())
                : Tolerance.DEFAULT);
  }
}
