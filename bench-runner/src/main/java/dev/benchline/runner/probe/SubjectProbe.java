package dev.benchline.runner.probe;

import com.google.common.primitives.Doubles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.stack.Sampling;
import dev.benchline.core.stack.Simulation;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.tool.perf.PerfScript;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.build.Once;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Measures inside a subject with the tools that the machine has. */
public final class SubjectProbe implements Probe {
  private static final Duration WATCHING = Duration.ofMillis(150);

  /** Enough calls that what a process does besides them is lost among them. */
  private static final double COUNTED_NANOS = 10e6;

  /** An explanation needs only one function's counts, and only roughly. */
  private static final double SIMULATED_NANOS = 1e6;

  private final Subject subject;

  private final JobContext job;
  private final Symbolizer symbolizer;
  private final Perf perf;
  private final Callgrind callgrind;

  public SubjectProbe(Subject subject, JobContext job) {
    this.subject = subject;

    this.job = job;
    this.symbolizer = new Symbolizer(subject, job);
    this.perf = new Perf(subject, symbolizer, job);
    this.callgrind = new Callgrind(symbolizer, job);
  }

  @Override
  public Sampling sample(Duration time) {
    return orExplain(
        () -> {
          Optional<Sampling> own = subject.ownSampling(time);
          return own.isPresent() ? own.get() : perf.sample(time);
        });
  }

  @Override
  public Simulation simulate(double callNanos) {
    return orExplain(() -> callgrind.simulate(counting(), calls(SIMULATED_NANOS, callNanos)));
  }

  @Override
  public List<Measurement> count(Measurement timing) {
    return orExplain(
        () ->
            new Counters(callgrind, job)
                .count(counting(), calls(COUNTED_NANOS, timing.median().orElseThrow()), timing));
  }

  private Counting counting() throws BenchmarkFailure {
    return subject
        .counting()
        .orElseThrow(
            () ->
                new BenchmarkFailure(
                    Outcome.Cause.TOOLCHAIN,
                    "its calls cannot be counted apart from the rest of its process"));
  }

  private static long calls(double nanos, double callNanos) {
    return (long) Doubles.constrainToRange(nanos / Math.max(callNanos, 1), 1, 1e7);
  }

  @Override
  public Probe.Subnormals watchSubnormals() {
    if (!System.getProperty("os.arch").equals("amd64")) {
      throw new BenchlineException("they can be seen only on x86-64");
    }
    Path report = job.workspace().newPath("subnormals");
    try {
      return orExplain(
          () -> {
            String tracer =
                BundledSources.compiled(SubjectProbe.class, "subnormals.c", List.of("-O1"), job)
                    .toString();
            var unused =
                subject.loop(
                    command -> command.under(List.of(tracer, report.toString())), WATCHING);
            Places places = new Places(false);
            Map<List<Place>, Double> looks = new HashMap<>();
            Map<List<Place>, Double> seen = new HashMap<>();
            PerfScript.forEach(
                new InputFile(report),
                event -> {
                  looks.merge(places.of(event.stack()), 1.0, Double::sum);
                  seen.merge(
                      places.of(event.stack()),
                      event.name().equals("subnormal") ? 1.0 : 0,
                      Double::sum);
                });
            return new Probe.Subnormals(symbolizer.resolve(looks), symbolizer.resolve(seen));
          });
    } finally {
      Workspace.delete(report);
    }
  }

  @Override
  public MachineCode code(Set<String> symbols) {
    return orExplain(
        () -> {
          Disassembler disassembler = new Disassembler(subject.sources(), job);
          List<String> lines = new ArrayList<>();
          for (Place place :
              symbols.stream().flatMap(symbol -> symbolizer.placeOf(symbol).stream()).toList()) {
            lines.addAll(
                disassembler.objdump(Path.of(place.module()), "--disassemble=" + place.symbol()));
          }
          return disassembler.read(lines);
        });
  }

  @Override
  public List<String> source(String file) {
    return subject.sources().lines(file);
  }

  private static <T> T orExplain(Once.Source<T> step) {
    try {
      return step.get();
    } catch (BenchmarkFailure e) {
      throw new BenchlineException(String.valueOf(e.getMessage()), e);
    }
  }
}
