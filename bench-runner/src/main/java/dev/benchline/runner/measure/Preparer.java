package dev.benchline.runner.measure;

import com.google.common.collect.Maps;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Data;
import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.Session;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the executables, inputs and expected outputs of cases, each once. Thread-safe. */
final class Preparer {
  private static final String RESULTS = "values";

  private final Suite suite;
  private final Checkout checkout;
  private final Toolchains toolchains;
  private final Workbench bench;
  private final DataFiles data;
  private final Once<Path, Optional<String>> runtimeHashes = new Once<>();
  private final Once<Case, Workload> workloads = new Once<>();

  Preparer(Suite suite, Checkout checkout, Toolchains toolchains, Workbench bench, DataFiles data) {
    this.suite = suite;
    this.checkout = checkout;
    this.toolchains = toolchains;
    this.bench = bench;
    this.data = data;
  }

  /** One step for each executable that the cases need, references included. */
  List<Steps.Step> buildSteps(List<Case> cases) {
    Map<List<Object>, Steps.Step> builds = new LinkedHashMap<>();
    for (Case one : cases) {
      Program program = one.program();
      builds.putIfAbsent(
          List.of(program, one.variant()), new Steps.Step(program.name(), () -> build(one)));
      if (one.dataset().expected() instanceof Data.Reference) {
        Reference reference = new Reference(one, suite.references);
        Attempt.of(() -> reference.builder(toolchains))
            .ifSucceeded()
            .ifPresent(
                builder ->
                    builds.putIfAbsent(
                        List.of(reference.program(), builder.variant()),
                        new Steps.Step(program.name(), () -> builder.build(reference.program()))));
      }
    }
    return List.copyOf(builds.values());
  }

  Workload workload(Case one) throws BenchmarkFailure {
    return workloads.get(one, () -> Attempt.of(() -> prepare(one)).get());
  }

  Build build(Case one) throws BenchmarkFailure {
    checkout.compiler().get();
    Builder builder = toolchains.builder(one.variant());
    return suite.skipCompilation ? builder.prebuilt(one.program()) : builder.build(one.program());
  }

  private Workload prepare(Case one) throws BenchmarkFailure {
    Build build = build(one);
    CompilerDriver compiler = toolchains.builder(one.variant()).compiler();
    Input input;
    List<StoredValue> expected;
    try {
      input = input(one, compiler);
      expected = expected(one);
    } catch (BenchmarkFailure e) {
      throw e.within(one.program().name() + ":" + one.dataset().line());
    }
    Optional<String> fingerprint =
        runtimeHashes
            .get(build.artifact(), () -> compiler.runtimeHash(build.artifact()))
            .map(runtime -> Hashes.of(bench.hash(build.artifact()), runtime));
    Launch launch = toolchains.launch(one.variant(), serverCommand(one, compiler, build));
    toolchains.findDevice(one.variant(), launch.command());
    return new Workload(
        one,
        compiler,
        build,
        launch,
        input,
        expected,
        tolerance(one.series()),
        fingerprint,
        settingsHash(one));
  }

  /**
   * A worktree lacks the data that git does not track, which is then taken from the working tree.
   */
  private Path dataFolder(Case one, Data wanted) {
    Path folder = one.program().folder();
    Stream<String> files =
        wanted instanceof Data.InFile file
            ? Stream.of(file.path())
            : wanted instanceof Data.Scripted scripted
                ? scripted.script().strings()
                : Stream.empty();
    Path usual = checkout.userRoot().resolve(one.program().root().relativize(folder));
    boolean onlyThere =
        files.anyMatch(
            name ->
                !new File(folder.toFile(), name).isFile()
                    && new File(usual.toFile(), name).isFile());
    return onlyThere ? usual : folder;
  }

  /** Variables that only steer the build are left out: the fingerprint shows what they did. */
  private String settingsHash(Case one) {
    Set<String> forBuild = toolchains.describeBuild(one.variant()).environment().keySet();
    Map<String, String> forServer =
        Maps.filterKeys(one.variant().environment(), name -> !forBuild.contains(name));
    return Hashes.of(
        one.variant().serverOptions(), forServer, tuningFile(one).map(bench::hash).orElse(""));
  }

  private Input input(Case one, CompilerDriver reader) throws BenchmarkFailure {
    return data.input(
        one.dataset().input(), dataFolder(one, one.dataset().input()), reader.readsText());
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
      Path folder = bench.cache().get("kernels", build.key(), empty -> {});
      command =
          command.then(
              List.of("--cache-file", folder.resolve("cache." + suite.cacheExtension).toString()));
    }
    return suite.runner == null ? command : command.under(List.of(suite.runner));
  }

  private @Nullable List<StoredValue> expected(Case one) throws BenchmarkFailure {
    Data expected = one.dataset().expected();
    if (expected == null) {
      return null;
    } else if (!(expected instanceof Data.Reference)) {
      return data.values(expected, dataFolder(one, expected));
    }
    try {
      return reference(one);
    } catch (BenchmarkFailure e) {
      throw new BenchmarkFailure(
          Outcome.Cause.REFERENCE,
          "the reference build could not make the auto output: " + e.getMessage());
    }
  }

  private List<StoredValue> reference(Case one) throws BenchmarkFailure {
    Reference reference = new Reference(one, suite.references);
    Builder builder = reference.builder(toolchains);
    Build build = builder.build(reference.program());
    String entry = reference.entry();
    Input input = input(one, builder.compiler());
    List<String> options = builder.variant().serverOptions();
    Tools.Maker compute =
        folder -> {
          Launch launch =
              toolchains.launch(
                  builder.variant(),
                  builder.compiler().server(build.artifact(), reference.program()).then(options));
          try (Host host = new Host(launch.unhurried(), bench, data)) {
            Session session = host.load(entry, input);
            session.call();
            session.storeResults(folder.resolve(RESULTS));
          }
        };
    return data.values(
        bench
            .cache()
            .get("references", Hashes.of(build.key(), options, entry, input.hash()), compute)
            .resolve(RESULTS));
  }

  private Tolerance tolerance(Series series) {
    return suite.tolerances.stream()
        .filter(
            rule ->
                rule.benchmark().matches(series.benchmark())
                    && rule.dataset().matches(series.dataset()))
        .map(Tolerance.Rule::tolerance)
        .findFirst()
        .orElse(Tolerance.DEFAULT);
  }
}
