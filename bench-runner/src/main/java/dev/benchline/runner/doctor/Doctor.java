package dev.benchline.runner.doctor;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import dev.benchline.core.Diagnosis;
import dev.benchline.core.Internal;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backend;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.benchmark.server.Workload;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Locks;
import dev.benchline.runner.measure.Pairing;
import dev.benchline.runner.measure.RunOptions;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.plan.Plan;
import dev.benchline.runner.plan.Share;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.probe.ProbeTools;
import dev.benchline.runner.run.Peaks;
import dev.benchline.runner.server.Conformance;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.Checkouts;
import dev.benchline.runner.source.SideFiles;
import dev.benchline.runner.source.SuiteOptions;
import dev.benchline.runner.source.VariantChoice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds out what works on this machine. */
@Internal
public final class Doctor {
  private static final String NOISE_KERNELS = "noise.c";
  private static final ImmutableMap<String, String> PEAK_KERNELS =
      ImmutableMap.of("gcc", "peaks.c", "cl", "peaks.cl", "nvcc", "peaks.cu");

  private final Runner runner;
  private final Backends backends;

  public Doctor(Runner runner) {
    this.runner = runner;
    this.backends = runner.backends();
  }

  /** Each backend with its compiler and device, or with what to install. */
  public List<Diagnosis> backends() {
    try (JobContext job = runner.startJob();
        Locks.Held building = job.machineLock().forBuilding()) {
      return backends.names().stream().map(name -> backend(name, job)).toList();
    }
  }

  /** The tools behind {@code --explain} and {@code --counters}. */
  public List<Diagnosis> profilers() {
    try (JobContext job = runner.startJob()) {
      return new ProbeTools(job).check();
    }
  }

  /** How the sides of the project in this folder are kept apart. */
  public Diagnosis isolation(Path project) {
    try (JobContext job = runner.startJob()) {
      SuiteOptions suite = new SuiteOptions(List.of());
      suite.root = project;
      return new Checkouts(suite, Checkout.Use.COMPARED, backends, job)
          .isolator(SideFiles.realPath(project))
          .diagnosis();
    }
  }

  private Diagnosis backend(String name, JobContext job) {
    Backend backend = backends.named(name);
    String subject = name + " (." + String.join(", .", new TreeSet<>(backend.extensions())) + ")";
    CompilerDriver compiler =
        backend.compiler(Variant.PLAIN.within(job.environment()).withBackend(name), job);
    try {
      String detail =
          Attempt.of(
                  () ->
                      Stream.of(compiler.identify().version(), compiler.findDevice())
                          .filter(part -> !part.isEmpty())
                          .collect(joining(", on ")))
              .get();
      return new Diagnosis(subject, true, detail);
    } catch (BenchmarkFailure e) {
      return new Diagnosis(subject, false, e.outcome().message());
    }
  }

  /**
   * Tries the server of each of the suite's programs against the protocol, with its first dataset.
   */
  public Map<String, List<Diagnosis>> servers(Suite given, Variant variant) {
    SuiteOptions suite = given.options();
    try (JobContext job = runner.startJob()) {
      Checkout checkout =
          new Checkouts(suite, Checkout.Use.ALONE, backends, job)
              .make(null, null, List.of(VariantChoice.of(variant)));
      PreparedSuite prepared = new PreparedSuite(checkout, Share.ALL, backends);
      Plan.requireFound(List.of(prepared.plan()));
      if (prepared.plan().isEmpty()) {
        throw Plan.nothingSelected(suite);
      }
      Map<String, List<Diagnosis>> findings = new LinkedHashMap<>();
      prepared
          .plan()
          .unreadable()
          .forEach(
              (series, failure) ->
                  findings.put(
                      series.benchmark(),
                      List.of(new Diagnosis("has a test block", false, failure.message()))));
      try (Locks.Held building = job.machineLock().forBuilding()) {
        Case.grouped(prepared.plan().cases(), Case::program)
            .forEach(
                cases ->
                    findings.put(
                        cases.get(0).program().name(), server(prepared, cases.get(0), job)));
      }
      return findings;
    }
  }

  /**
   * Measures and keeps the peaks of the processors, and of the devices of those backends that are
   * ready.
   */
  public List<Measurement> peaks(List<Diagnosis> backends, UnaryOperator<Suite> named) {
    return PEAK_KERNELS.entrySet().stream()
        .filter(
            kernels ->
                backends.stream()
                    .anyMatch(one -> one.ok() && one.subject().startsWith(kernels.getKey() + " ")))
        .flatMap(kernels -> peaksBy(kernels.getValue(), named).stream())
        .toList();
  }

  private List<Measurement> peaksBy(String file, UnaryOperator<Suite> named) {
    Variant variant =
        Variant.PLAIN.withFlags(
            file.endsWith(".c") ? List.of("-march=native", "-pthread") : List.of());
    RunOptions briefly =
        new RunOptions()
            .variants(List.of(variant))
            .minCalls(5)
            .minTime(Duration.ofMillis(200))
            .settlingTime(Duration.ZERO);
    try (JobContext job = runner.startJob()) {
      return new Peaks(job.cache())
          .keep(runner.run(named.apply(suiteOf(file, job)), briefly).run());
    }
  }

  private static Suite suiteOf(String kernels, JobContext job) {
    Path folder = job.workspace().newPath("kernels");
    AtomicFiles.write(
        folder.resolve(kernels),
        out -> Resources.copy(Resources.getResource(Doctor.class, kernels), out));
    return new Suite(List.of(folder.toString())).root(folder);
  }

  private static List<Diagnosis> server(PreparedSuite prepared, Case one, JobContext job) {
    try {
      Workload workload = prepared.kernels().workload(one);
      return new Conformance(
              workload.launch().withoutGrace(),
              one.dataset().entry(),
              workload.input(),
              new DataFiles(job),
              job)
          .check();
    } catch (BenchmarkFailure e) {
      return List.of(
          new Diagnosis(
              "builds, and its first dataset can be prepared", false, e.outcome().message()));
    }
  }

  /**
   * Hands {@code survey} two equal sides of two small C kernels, so that all their difference is
   * noise.
   */
  public <T> T withEqualSides(Function<Sides, T> survey) {
    try (JobContext job = runner.startJob()) {
      return runner.pair(
          suiteOf(NOISE_KERNELS, job), Pairing.of(Variant.PLAIN, Variant.PLAIN), survey);
    }
  }
}
