package dev.benchline.runner.run;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.MachineFault;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Parameters;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.command.Executable;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.process.Locks;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The measuring of one run. */
public final class RunJob {
  private static final long INTERIM_EVERY_NANOS = Duration.ofMillis(200).toNanos();

  private final PreparedSuite prepared;
  private final RunSettings options;
  private final JobContext job;
  private final Consumer<Run> journal;

  private final List<Run> steps = new ArrayList<>();
  private final Set<String> machineFaults = new LinkedHashSet<>();
  private final Set<String> uncounted = new LinkedHashSet<>();

  /** {@code journal} gets each finished step, as a run that holds only that step's results. */
  public RunJob(
      PreparedSuite prepared, RunSettings options, JobContext job, Consumer<Run> journal) {
    this.prepared = prepared;
    this.options = options;
    this.job = job;
    this.journal = journal;
  }

  public Run run(Clock clock) {

    try (Locks.Held measuring = job.machineLock().forMeasuring(prepared.deviceIds())) {
      Run header = options.describe(prepared.header(clock.instant()).build(), prepared.variants());
      boolean interrupted = false;
      try {
        measure(header);
      } catch (Cancelled e) {
        interrupted = true;
      }
      return header.toBuilder()
          .interrupted(interrupted || !machineFaults.isEmpty())
          .warnings(
              ImmutableList.copyOf(Iterables.concat(header.warnings(), machineFaults, uncounted)))
          .measurements(steps.stream().flatMap(step -> step.measurements().stream()).toList())
          .attachments(steps.stream().flatMap(step -> step.attachments().stream()).toList())
          .build();
    }
  }

  private void measure(Run header) {
    List<Case> cases = prepared.plan().cases();
    Map<String, List<Executable>> byCommand =
        prepared.executables().stream()
            .collect(groupingBy(Executable::name, LinkedHashMap::new, Collectors.toList()));
    Map<String, HarnessSampler> ofHarnesses = HarnessSampler.of(prepared.harnesses());
    job.progress()
        .begin(
            "Measuring",
            Case.grouped(cases, Case::datasetKey).size()
                + prepared.unreadable().size()
                + byCommand.size()
                + ofHarnesses.size());
    try {
      prepared
          .unreadable()
          .forEach(failure -> finish(failure.series().label(), header.toBuilder().add(failure)));
      for (List<Case> ofProgram : Case.grouped(cases, Case::programName)) {
        Run.Builder step = header.toBuilder();
        for (List<Case> ofVariant : Case.grouped(ofProgram, Case::variant)) {
          prepared.freshBuildFigures(ofVariant.get(0)).forEach(step::add);
        }
        for (List<Case> ofDataset : Case.grouped(ofProgram, Case::datasetKey)) {
          measureStep(
              ofDataset.get(0).series().label(),
              step,
              results -> measureDataset(ofDataset, results));
          step = header.toBuilder();
        }
      }
      byCommand.forEach(
          (name, variants) ->
              measureStep(
                  name,
                  header.toBuilder(),
                  results ->
                      addAll(
                          ProcessSampler.measure(variants, options, job.progress()),
                          timing ->
                              variants.stream()
                                  .filter(
                                      one ->
                                          one.toolchain()
                                              .variant()
                                              .equals(timing.series().variant()))
                                  .findFirst()
                                  .flatMap(Executable::probe),
                          results)));
      ofHarnesses.forEach(
          (name, sampler) ->
              measureStep(
                  name,
                  header.toBuilder(),
                  results -> addAll(sampler.measure(options), sampler::probe, results)));
    } finally {
      job.progress().end();
    }
  }

  /** What the machine cannot do for one step, it may still do for the next. */
  private void measureStep(String label, Run.Builder results, Consumer<Run.Builder> measure) {
    try {
      measure.accept(results);
      finish(label, results);
    } catch (MachineFault e) {
      machineFaults.add("not everything was measured, for " + e.getMessage());
      job.progress().finished(label, "not measured", Double.NaN);
    }
  }

  private void measureDataset(List<Case> variants, Run.Builder step) {
    String label = variants.get(0).series().label();
    job.progress().working(label, Double.NaN);
    List<Trial> trials = new ArrayList<>();
    try {
      for (Case one : variants) {
        try {
          trials.add(new Trial(prepared.workload(one).get(), prepared, job, options));
        } catch (BenchmarkFailure e) {
          step.add(prepared.timing(one, e.outcome(), Map.of()));
        }
      }
      if (!Parameters.of(variants.get(0).variant()).isEmpty()) {
        Race.check(trials, job);
        Race.run(trials);
      }
      interleave(label, trials);
      trials.forEach(Trial::finish);
    } finally {
      trials.forEach(Trial::close);
    }
    for (Trial trial : trials) {
      if (options.profile()) {
        trial.profile();
      }
      trial.addTo(step);
      trial.timing().ifPresent(timing -> count(timing, unused -> trial.probe(), step));
    }
  }

  private void addAll(
      List<Measurement> measured, Function<Measurement, Optional<Probe>> probe, Run.Builder step) {
    step.measurements(measured);
    measured.stream()
        .filter(one -> one.series().isTime() && one.median().isPresent())
        .forEach(timing -> count(timing, probe, step));
  }

  private void count(
      Measurement timing, Function<Measurement, Optional<Probe>> probe, Run.Builder step) {
    if (options.counters()) {
      try {
        probe.apply(timing).orElseThrow(Probe::missing).count(timing).forEach(step::add);
      } catch (BenchlineException e) {
        uncounted.add(Probe.uncounted(timing.series(), e));
      }
    }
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
        job.progress().working(label, trials.get(0).sampler().interimNanos());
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
            .orElse(timings.size() == 1 ? "" : timings.size() + " timings");
    job.progress()
        .finished(
            label,
            outcome,
            outcome.isEmpty() ? timings.get(0).median().orElse(Double.NaN) : Double.NaN);
  }
}
