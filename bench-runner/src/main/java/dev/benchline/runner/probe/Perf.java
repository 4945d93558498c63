package dev.benchline.runner.probe;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.RangeSet;
import dev.benchline.core.Hashes;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.stack.Sampling;
import dev.benchline.core.stack.Stacks;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.tool.perf.PerfScript;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.build.JobContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Samples with perf's software clock, which needs no hardware counter. */
final class Perf {
  static final String REMEDY =
      "Install perf (Debian: apt install linux-perf), and keep kernel.perf_event_paranoid at 2 or less";

  private static final long PERIOD_NANOS = 200_000;
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final Subject subject;
  private final Symbolizer symbolizer;
  private final JobContext job;

  /** perf cannot unwind Go's stacks from their debug information. */
  private boolean isGo;

  Perf(Subject subject, Symbolizer symbolizer, JobContext job) {
    this.subject = subject;
    this.symbolizer = symbolizer;
    this.job = job;
  }

  /** Fails if perf is missing, or may not sample here. */
  static List<String> require(JobContext job) throws BenchmarkFailure {
    List<String> record =
        List.of(
            job.require("perf", Variant.PLAIN, REMEDY).toString(),
            "record",
            "--quiet",
            "--no-buildid",
            "--no-buildid-cache",
            "--no-bpf-event",
            "--clockid=CLOCK_MONOTONIC",
            "--event=cpu-clock",
            "--count=" + PERIOD_NANOS,
            "--switch-events");
    job.cache()
        .forThisJob(
            Hashes.of("perf works"),
            folder -> {
              if (!job.children()
                  .run(
                      new Command(record, folder, Map.of())
                          .then(List.of("--output=perf.data", "true")),
                      LIMIT)
                  .succeeded()) {
                throw new BenchmarkFailure(
                    Outcome.Cause.TOOLCHAIN, "perf may not sample here. " + REMEDY);
              }
            });
    return record;
  }

  Sampling sample(Duration time) throws BenchmarkFailure {
    List<String> record = require(job);
    Path data = job.workspace().newPath("perf.data");
    Path text = job.workspace().newPath("perf.txt");
    List<PerfScript.Event> events = new ArrayList<>();
    Stretch stretch;
    try {
      stretch =
          subject.loop(
              command ->
                  command
                      .under(
                          List.of(
                              "--call-graph=" + (isGo ? "fp" : "dwarf"), "--output=" + data, "--"))
                      .under(record),
              time);
      job.children()
          .run(
              Command.of(
                  List.of(
                      record.get(0),
                      "script",
                      "--input=" + data,
                      "--no-inline",
                      "--no-demangle",
                      "--ns",
                      "--show-switch-events",
                      "--fields=comm,tid,time,period,event,ip,sym,dso"),
                  Map.of("DEBUGINFOD_URLS", "")),
              LIMIT,
              text)
          .require(Outcome.Cause.TOOLCHAIN, "perf script");
      PerfScript.forEach(new InputFile(text), events::add);
    } finally {
      Workspace.delete(data);
      Workspace.delete(text);
    }
    if (!isGo
        && events.stream()
            .flatMap(event -> event.stack().stream())
            .map(PerfScript.Location::module)
            .distinct()
            .anyMatch(Perf::isGo)) {
      isGo = true;
      return sample(time);
    }
    return within(stretch, events);
  }

  private static boolean isGo(String module) {
    return !Sources.isSystem(module)
        && Elf.isElf(Path.of(module))
        && Elf.holdsText(Path.of(module), "\u00ff Go buildinf:");
  }

  private Sampling within(Stretch stretch, List<PerfScript.Event> events) throws BenchmarkFailure {
    RangeSet<Long> windows =
        stretch.windows().apply(events.stream().mapToLong(PerfScript.Event::nanos).max().orElse(0));
    Places places = new Places(isGo);
    Map<List<Place>, Double> samples = new LinkedHashMap<>();
    Map<Integer, Long> preempted = new HashMap<>();
    double queuedNanos = 0;
    for (PerfScript.Event event : events) {
      if (!windows.contains(event.nanos())) {
        preempted.remove(event.thread());
      } else if (!event.name().startsWith("PERF_RECORD")) {
        samples.merge(places.of(event.stack()), 1.0, Double::sum);
      } else if (event.rest().contains("preempt")) {
        preempted.put(event.thread(), event.nanos());
      } else {
        queuedNanos +=
            event.nanos() - requireNonNullElse(preempted.remove(event.thread()), event.nanos());
      }
    }
    Stacks stacks = CutStacks.mended(symbolizer.resolve(samples)).only(subject::isMeasured);
    // The windows may hold more than the calls, and a thread may have been queued in any part of
    // them.
    double sampled = Math.max(1, samples.values().stream().mapToDouble(Double::doubleValue).sum());
    return new Sampling(
        stacks,
        stretch.nanos(),
        stacks.total() * (PERIOD_NANOS + queuedNanos / sampled),
        stretch.callNanos());
  }
}
