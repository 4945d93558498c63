package dev.benchline.runner.measure;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Maps;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Cancelled;
import dev.benchline.runner.server.Launch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One run, from its plan to its last measurement. */
final class RunJob {
  private static final long INTERIM_EVERY_NANOS = Duration.ofMillis(200).toNanos();

  private final Plan plan;
  private final RunOptions options;
  private final Workbench bench;
  private final DataFiles data;
  private final Toolchains toolchains;
  private final Preparer preparer;
  private final Consumer<Run> journal;
  private final Map<Launch, Host> hosts = new HashMap<>();
  private final List<Run> steps = new ArrayList<>();
  private Run header;

  /** {@code journal} gets each finished step, as a run that holds only that step's results. */
  RunJob(
      Suite suite,
      Plan plan,
      RunOptions options,
      Backends backends,
      Workbench bench,
      Run header,
      Consumer<Run> journal) {
    this.plan = plan;
    this.options = options;
    this.bench = bench;
    this.data = new DataFiles(bench, suite.distinctSeeds);
    this.toolchains = new Toolchains(suite, backends, bench);
    this.preparer = new Preparer(suite, toolchains, bench, data);
    this.header = header;
    this.journal = journal;
  }

  Run run() {
    boolean interrupted = false;
    try {
      measure(preparer.prepare(plan.cases()));
    } catch (Cancelled e) {
      interrupted = true;
    }
    return header.toBuilder()
        .interrupted(interrupted)
        .measurements(steps.stream().flatMap(step -> step.measurements().stream()).toList())
        .attachments(steps.stream().flatMap(step -> step.attachments().stream()).toList())
        .build();
  }

  private void measure(Map<Case, Attempt<Workload>> workloads) {
    header =
        header.toBuilder()
            .toolchains(
                plan.cases().stream()
                    .map(Case::variant)
                    .distinct()
                    .map(toolchains::describe)
                    .toList())
            .build();
    int datasets = (int) plan.cases().stream().map(Case::datasetKey).distinct().count();
    bench.progress().begin("Measuring", datasets + plan.unreadable().size());
    try {
      plan.unreadable()
          .forEach(
              (series, failure) ->
                  finish(
                      series.benchmark(),
                      header.toBuilder().add(failed(series, header.machine().name(), failure))));
      for (List<Case> ofProgram : grouped(plan.cases(), Case::program)) {
        Run.Builder step = withBuildFigures(ofProgram);
        for (List<Case> ofDataset : grouped(ofProgram, Case::datasetKey)) {
          measureDataset(Maps.toMap(ofDataset, one -> requireNonNull(workloads.get(one))), step);
          finish(ofDataset.get(0).label(), step);
          step = header.toBuilder();
        }
        stopServers();
      }
    } finally {
      bench.progress().end();
      stopServers();
    }
  }

  private Run.Builder withBuildFigures(List<Case> ofProgram) {
    Run.Builder step = header.toBuilder();
    for (List<Case> ofVariant : grouped(ofProgram, Case::variant)) {
      Case one = ofVariant.get(0);
      for (Build.Figure figure :
          Attempt.of(() -> preparer.build(one))
              .ifSucceeded()
              .map(Build::figures)
              .orElse(List.of())) {
        Outcome outcome = new Outcome.Measured(Samples.of(figure.value()));
        step.add(
            new Measurement(
                one.programSeries(figure.metric()),
                machine(one),
                figure.unit(),
                outcome,
                Map.of()));
      }
    }
    return step;
  }

  private void measureDataset(Map<Case, Attempt<Workload>> variants, Run.Builder step) {
    String label = variants.keySet().iterator().next().label();
    bench.progress().working(label, Double.NaN);
    Map<Workload, Trial> trials = new LinkedHashMap<>();
    variants.forEach(
        (one, prepared) -> {
          try {
            Workload workload = prepared.get();
            trials.put(workload, new Trial(workload, host(workload.launch()), bench, options));
          } catch (BenchmarkFailure e) {
            step.add(failed(one.series(), machine(one), e.outcome()));
          }
        });
    interleave(label, List.copyOf(trials.values()));
    trials.forEach(
        (workload, trial) -> {
          trial.finish();
          if (options.profile) {
            // Both servers may not fit on the device together.
            host(workload.launch()).close();
            try (Host profiling = new Host(workload.profilingLaunch(), bench, data)) {
              trial.profileOn(profiling);
            }
          }
          trial.addTo(step, machine(workload.source()));
        });
  }

  /** Always calls the variant that is furthest behind, so that all meet the same noise. */
  private void interleave(String label, List<Trial> trials) {
    long shown = System.nanoTime();
    while (true) {
      Trial next =
          trials.stream()
              .filter(Trial::wantsCall)
              .min(comparingDouble(trial -> trial.sampler().progress()))
              .orElse(null);
      if (next == null) {
        return;
      }
      next.call();
      if (System.nanoTime() - shown > INTERIM_EVERY_NANOS) {
        bench.progress().working(label, trials.get(0).sampler().interimNanos());
        shown = System.nanoTime();
      }
    }
  }

  private void finish(String label, Run.Builder results) {
    Run step = results.build();
    journal.accept(step);
    steps.add(step);
    List<Measurement> timings =
        step.measurements().stream().filter(m -> m.series().isTime()).toList();
    Optional<Outcome.Failed> failure =
        timings.stream().flatMap(m -> m.failure().stream()).findFirst();
    String outcome =
        failure
            .map(failed -> "failed: " + failed.cause())
            .orElse(timings.size() == 1 ? "" : timings.size() + " variants");
    bench
        .progress()
        .finished(
            label, outcome, outcome.isEmpty() ? timings.get(0).median().orElseThrow() : Double.NaN);
  }

  private Host host(Launch launch) {
    return hosts.computeIfAbsent(launch, unused -> new Host(launch, bench, data));
  }

  private void stopServers() {
    hosts.values().forEach(Host::close);
    hosts.clear();
  }

  private String machine(Case one) {
    return toolchains.machineName(header.machine(), one.variant());
  }

  private static Measurement failed(Series series, String machine, Outcome.Failed failure) {
    return new Measurement(series, machine, Unit.NANOSECONDS, failure, Map.of());
  }

  private static Collection<List<Case>> grouped(List<Case> cases, Function<Case, Object> key) {
    return cases.stream()
        .collect(groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values();
  }
}
