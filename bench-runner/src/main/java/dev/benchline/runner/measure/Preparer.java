package dev.benchline.runner.measure;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Hashes;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Data;
import dev.benchline.core.suite.Program;
import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.build.Cache;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Makes the executables, inputs and expected outputs of many cases, several at a time. */
final class Preparer {
  private static final String RESULTS = "values";

  private final Suite suite;
  private final Toolchains toolchains;
  private final Workbench bench;
  private final DataFiles data;
  private final Once<Path, Optional<String>> runtimeHashes = new Once<>();

  Preparer(Suite suite, Toolchains toolchains, Workbench bench, DataFiles data) {
    this.suite = suite;
    this.toolchains = toolchains;
    this.bench = bench;
    this.data = data;
  }

  /** The workloads, in the order of the cases. Nothing is still running when this returns. */
  Map<Case, Attempt<Workload>> prepare(List<Case> cases) {
    toolchains.requireAny(cases.stream().map(Case::variant).distinct().toList());
    Map<List<Object>, Step<Build>> builds = new LinkedHashMap<>();
    for (Case one : cases) {
      Program program = one.program();
      builds.putIfAbsent(
          List.of(program, one.variant()), new Step<>(program.name(), () -> build(one)));
      if (one.dataset().expected() instanceof Data.Reference) {
        Builder reference = toolchains.referenceBuilder(one.variant());
        builds.putIfAbsent(
            List.of(program, reference.variant()),
            new Step<>(program.name(), () -> reference.build(program)));
      }
    }
    inParallel("Compiling", List.copyOf(builds.values()));
    List<Attempt<Workload>> workloads =
        inParallel(
            "Preparing data",
            cases.stream().map(one -> new Step<>(one.label(), () -> workload(one))).toList());
    Map<Case, Attempt<Workload>> byCase = new LinkedHashMap<>();
    for (int i = 0; i < cases.size(); i++) {
      byCase.put(cases.get(i), workloads.get(i));
      workloads
          .get(i)
          .ifSucceeded()
          .ifPresent(
              ready -> toolchains.findDevice(ready.source().variant(), ready.launch().command()));
    }
    return byCase;
  }

  Build build(Case one) throws BenchmarkFailure {
    Builder builder = toolchains.builder(one.variant());
    return suite.skipCompilation ? builder.prebuilt(one.program()) : builder.build(one.program());
  }

  private Workload workload(Case one) throws BenchmarkFailure {
    Build build = build(one);
    CompilerDriver compiler = toolchains.builder(one.variant()).compiler();
    Input input;
    List<StoredValue> expected;
    try {
      input = data.input(one.dataset().input(), one.program().folder());
      expected = expected(one, input);
    } catch (BenchmarkFailure e) {
      throw e.within(one.program().name() + ":" + one.dataset().line());
    }
    Optional<String> fingerprint =
        runtimeHashes
            .get(build.artifact(), () -> compiler.runtimeHash(build.artifact()))
            .map(runtime -> Hashes.of(bench.hash(build.artifact()), runtime));
    Launch launch = toolchains.launch(one.variant(), serverCommand(one, compiler, build));
    return new Workload(
        one, compiler, build, launch, input, expected, tolerance(one.series()), fingerprint);
  }

  private Command serverCommand(Case one, CompilerDriver compiler, Build build)
      throws BenchmarkFailure {
    Command command = compiler.server(build.artifact()).then(one.variant().serverOptions());
    Path tuning = Path.of(one.program().file() + "." + suite.tuningExtension);
    if (suite.tuningExtension != null && Files.isRegularFile(tuning)) {
      command = command.then(List.of("--tuning", tuning.toString()));
    }
    if (suite.cacheExtension != null) {
      Path folder = bench.cache().get("kernels", build.key(), empty -> {});
      command =
          command.then(
              List.of("--cache-file", folder.resolve("cache." + suite.cacheExtension).toString()));
    }
    return suite.runner == null ? command : command.under(List.of(suite.runner));
  }

  private @Nullable List<StoredValue> expected(Case one, Input input) throws BenchmarkFailure {
    Data expected = one.dataset().expected();
    if (expected == null) {
      return null;
    } else if (!(expected instanceof Data.Reference)) {
      return data.values(expected, one.program().folder());
    }
    try {
      return reference(one, input);
    } catch (BenchmarkFailure e) {
      throw new BenchmarkFailure(
          Outcome.Cause.REFERENCE,
          "the reference build could not make the auto output: " + e.getMessage());
    }
  }

  private List<StoredValue> reference(Case one, Input input) throws BenchmarkFailure {
    Builder builder = toolchains.referenceBuilder(one.variant());
    Build build = builder.build(one.program());
    String entry = one.dataset().entry();
    Cache.Maker compute =
        folder -> {
          Launch launch =
              toolchains.launch(builder.variant(), builder.compiler().server(build.artifact()));
          try (Host host = new Host(launch.unhurried(), bench, data)) {
            Session session = host.load(entry, input);
            session.call();
            session.storeResults(folder.resolve(RESULTS));
          }
        };
    return data.values(
        bench
            .cache()
            .get("references", Hashes.of(build.key(), entry, input.hash()), compute)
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

  private record Step<T>(String label, Once.Source<T> work) {}

  @CanIgnoreReturnValue
  private <T> List<Attempt<T>> inParallel(String phase, List<Step<T>> steps) {
    ExecutorService pool = Executors.newFixedThreadPool(suite.concurrency);
    bench.progress().begin(phase, steps.size());
    try {
      return steps.stream()
          .map(step -> CompletableFuture.supplyAsync(() -> attempt(step), pool))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } catch (CompletionException e) {
      bench.children().cancel();
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    } finally {
      pool.shutdown();
      Uninterruptibles.awaitTerminationUninterruptibly(pool);
      bench.progress().end();
    }
  }

  private <T> Attempt<T> attempt(Step<T> step) {
    bench.children().throwIfCancelled();
    bench.progress().working(step.label, Double.NaN);
    Attempt<T> attempt = Attempt.of(step.work);
    bench.progress().finished(step.label, "", Double.NaN);
    return attempt;
  }
}
