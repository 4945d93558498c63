package dev.benchline.runner.measure;

import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import dev.benchline.core.Finding;
import dev.benchline.core.Internal;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backend;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Locks;
import dev.benchline.runner.server.Conformance;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds out what works on this machine. */
@Internal
public final class Doctor {
  private static final String NOISE_KERNELS = "noise.c";

  private final Runner runner;
  private final Backends backends;

  Doctor(Runner runner, Backends backends) {
    this.runner = runner;
    this.backends = backends;
  }

  /** Each backend with its compiler and device, or with what to install. */
  public List<Finding> backends() {
    return runner.job(
        bench -> {
          try (Locks.Held building = bench.machineLock().forBuilding()) {
            return backends.names().stream().map(name -> backend(name, bench)).toList();
          }
        });
  }

  private Finding backend(String name, Workbench bench) {
    Backend backend = backends.named(name);
    String subject = name + " (." + String.join(", .", new TreeSet<>(backend.extensions())) + ")";
    CompilerDriver compiler = backend.compiler(Variant.PLAIN.withBackend(name), bench);
    try {
      String detail =
          Attempt.of(
                  () ->
                      Stream.of(compiler.identify().version(), compiler.findDevice())
                          .filter(part -> !part.isEmpty())
                          .collect(joining(", on ")))
              .get();
      return new Finding(subject, true, detail);
    } catch (BenchmarkFailure e) {
      return new Finding(subject, false, e.outcome().message());
    }
  }

  /**
   * Tries the server of each of the suite's programs against the protocol, with its first dataset.
   */
  public Map<String, List<Finding>> servers(Suite suite, Variant variant) {
    return runner.job(
        bench -> {
          Checkout checkout =
              new Checkouts(suite, Checkout.Use.ALONE, backends, bench)
                  .make(Source.WORKING_TREE, List.of(VariantChoice.of(variant)));
          Stage stage = new Stage(suite, checkout, backends, bench);
          Plan.requireFound(List.of(stage.plan()));
          if (stage.plan().isEmpty()) {
            throw Plan.nothingSelected(suite);
          }
          Map<String, List<Finding>> findings = new LinkedHashMap<>();
          stage
              .plan()
              .unreadable()
              .forEach(
                  (series, failure) ->
                      findings.put(
                          series.benchmark(),
                          List.of(new Finding("has a test block", false, failure.message()))));
          try (Locks.Held building = bench.machineLock().forBuilding()) {
            Case.grouped(stage.plan().cases(), Case::program)
                .forEach(
                    cases ->
                        findings.put(
                            cases.get(0).program().name(), server(stage, cases.get(0), bench)));
          }
          return findings;
        });
  }

  private static List<Finding> server(Stage stage, Case one, Workbench bench) {
    try {
      Workload workload = stage.workload(one).get();
      return new Conformance(
              workload.launch().impatient(),
              one.dataset().entry(),
              workload.input(),
              new DataFiles(bench),
              bench)
          .check();
    } catch (BenchmarkFailure e) {
      return List.of(
          new Finding(
              "builds, and its first dataset can be prepared", false, e.outcome().message()));
    }
  }

  /**
   * Hands {@code survey} two equal sides of two small C kernels, so that all their difference is
   * noise.
   */
  public <T> T withEqualSides(Function<Sides, T> survey) {
    return runner.job(
        bench -> {
          Path folder = bench.workspace().newPath("noise");
          AtomicFiles.write(
              folder.resolve(NOISE_KERNELS),
              out -> Resources.copy(Resources.getResource(Doctor.class, NOISE_KERNELS), out));
          return runner.pair(
              new Suite(List.of(folder.toString())).root(folder),
              Pairing.of(Variant.PLAIN, Variant.PLAIN),
              survey);
        });
  }
}
