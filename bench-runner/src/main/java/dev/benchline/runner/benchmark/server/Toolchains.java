package dev.benchline.runner.benchmark.server;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Program;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Toolchain;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Nvidia;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.MachineLock;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.server.Dialect;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.source.Relocation;
import dev.benchline.runner.source.Setup;
import dev.benchline.runner.source.SuiteOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The builders of one job, one for each variant, with what is found out about them on the way. */
final class Toolchains {
  private final SuiteOptions suite;
  private final Backends backends;
  private final JobContext job;
  private final Machine machine;
  private final Map<List<Object>, Builder> builders = new ConcurrentHashMap<>();
  private final Map<Variant, Dialect> dialects = new ConcurrentHashMap<>();
  private final Map<Variant, String> devices = new ConcurrentHashMap<>();

  Toolchains(SuiteOptions suite, Backends backends, JobContext job) {
    this.suite = suite;
    this.backends = backends;
    this.job = job;
    this.machine = suite.machine();
  }

  Set<String> deviceIds() {
    return devices.entrySet().stream()
        .filter(used -> !used.getValue().isEmpty())
        .map(used -> MachineLock.deviceId(used.getValue(), used.getKey()))
        .collect(toSet());
  }

  Builder builder(Case one) {
    return builder(one.setup(), one.variant());
  }

  Builder builder(Setup setup, Variant variant) {
    JobContext side = setup.files().job();
    return builders.computeIfAbsent(
        List.of(side, variant),
        unused ->
            new Builder(backends.named(variant.backend()), variant, side, suite.compileTimeout));
  }

  /** The builder of {@code auto output} for a case, from the source {@code from}. */
  Builder referenceBuilder(Case one, Program from, boolean ownEntry) throws BenchmarkFailure {
    Variant forSource =
        backends
            .resolve(one.variant(), from)
            .or(() -> backends.resolve(Variant.PLAIN, from))
            .orElse(null);
    Variant reference =
        forSource == null
            ? null
            : builder(one.setup(), forSource)
                .compiler()
                .reference()
                .orElse(ownEntry ? forSource : null);
    if (reference == null) {
      throw new BenchmarkFailure(
          Outcome.Cause.REFERENCE,
          "no backend can make one of "
              + from.name()
              + "; name an entry point or a file under [[references]] in benchline.toml");
    }
    // A value of a sweep that makes the code wrong would make its reference wrong too.
    reference = reference.withParameters(Map.of()).withColdCache(false);
    return builder(
        one.setup(),
        suite.referenceCompiler == null
            ? reference
            : reference.withCompiler(suite.referenceCompiler));
  }

  Launch launch(Variant variant, Command server) {
    return new Launch(
        server, dialects.computeIfAbsent(variant, unused -> new Dialect()), suite.timeout, false);
  }

  /** Stops the job if no compiler at all is there. One of several fails only its own benchmarks. */
  void requireAny(List<Case> cases) {
    List<Builder> all = cases.stream().map(this::builder).distinct().toList();
    List<BenchmarkFailure> missing =
        all.stream()
            .flatMap(builder -> Stream.ofNullable(Attempt.of(builder::identity).failure()))
            .toList();
    if (!suite.skipCompilation && !missing.isEmpty() && missing.size() == all.size()) {
      throw new BenchlineException(
          missing.stream().map(Throwable::getMessage).distinct().collect(joining("\n")));
    }
  }

  /** Asks one of the variant's servers which device it runs on. */
  void findDevice(Case one, Command server) {
    devices.computeIfAbsent(
        one.variant(),
        unused ->
            Attempt.of(() -> builder(one).compiler().device(server)).ifSucceeded().orElse(""));
  }

  String machineName(Variant variant) {
    return suite.machineName == null
        ? machine.nameWith(devices.getOrDefault(variant, ""))
        : machine.name();
  }

  /** Empty where it is not known how the programs were built. */
  CompilerDriver.Identity identity(Case one) {
    CompilerDriver.Identity unknown = new CompilerDriver.Identity("", "", List.of(), Map.of());
    return suite.skipCompilation
        ? unknown
        : Attempt.of(builder(one)::identity).ifSucceeded().orElse(unknown);
  }

  /** The same, with the paths that the user wrote in place of the side's. */
  CompilerDriver.Identity describeBuild(Case one) {
    CompilerDriver.Identity used = identity(one);
    Relocation moved = one.setup().files().relocation();
    return new CompilerDriver.Identity(
        used.version(),
        used.hash(),
        used.flags().stream().map(moved::undo).toList(),
        Map.copyOf(Maps.transformValues(used.environment(), moved::undo)));
  }

  Toolchain describe(Case one) {
    CompilerDriver.Identity identity = describeBuild(one);
    Variant given = one.setup().given();
    Map<String, String> environment = new HashMap<>(given.environment());
    environment.putAll(identity.environment());

    if (usesNvidia(one.variant())) {
      Nvidia.driverVersion(given, job)
          .ifPresent(version -> environment.put("NVIDIA driver", version));
    }
    return new Toolchain(
        one.variant().backend(),
        given.name(),
        identity.version(),
        identity.hash(),
        identity.flags(),
        given.serverOptions(),
        environment,
        devices.getOrDefault(one.variant(), ""));
  }

  boolean usesDevice(Variant variant) {
    return !devices.getOrDefault(variant, "").isEmpty();
  }

  boolean usesNvidia(Variant variant) {
    return devices.getOrDefault(variant, "").matches(".*(NVIDIA|Tesla|Quadro).*");
  }
}
