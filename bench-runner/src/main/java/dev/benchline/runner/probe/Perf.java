package dev.benchline.runner.probe;

import static java.util.Objects.requireNonNullElse;

import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.tool.perf.PerfScript;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.profiler.Profiler;
import io.opentelemetry.proto.profiles.v1experimental.Sample;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Samples with perf's software clock, which needs no hardware counter. */
final class Perf implements Profiler {
  private static final String REMEDY =
      "Install perf (Debian: apt install linux-perf), and keep kernel.perf_event_paranoid at 2 or less";

  private static final long SHORTEST_PERIOD_NANOS = 200_000;

  /** Each holds 8 KiB of the stack, and takes a while to unwind. */
  private static final long ENOUGH_SAMPLES = 4000;

  private final long periodNanos;

  Perf() {
    this(SHORTEST_PERIOD_NANOS);
  }

  private Perf(long periodNanos) {
    this.periodNanos = periodNanos;
  }

  @Override
  public Profiler forRunOf(double nanos) {
    return new Perf(Math.max(SHORTEST_PERIOD_NANOS, (long) nanos / ENOUGH_SAMPLES));
  }

  @Override
  public Kind kind() {
    return Kind.SAMPLER;
  }

  @Override
  public String check(Tools tools) throws BenchmarkFailure {
    Command trial =
        wrap(new Recording(tools.forThisJob("perf check"), tools, true, null, null))
            .apply(Command.of(List.of("true"), Map.of()));
    if (Attempt.of(() -> tools.ask(trial)).failure() != null) {
      throw new BenchmarkFailure(Outcome.Cause.TOOLCHAIN, "perf may not sample here. " + REMEDY);
    }
    return "samples where the time goes; "
        + (Counters.hasHardware(tools)
            ? "has hardware counters"
            : "no hardware counters, so counts are simulated");
  }

  static String program(Tools tools) throws BenchmarkFailure {
    return tools.require("perf", Variant.PLAIN, REMEDY).toString();
  }

  @Override
  public UnaryOperator<Command> wrap(Recording recording) throws BenchmarkFailure {
    List<String> record =
        List.of(
            program(recording.tools()),
            "record",
            "--quiet",
            "--no-buildid",
            "--no-buildid-cache",
            "--no-bpf-event",
            "--clockid=CLOCK_MONOTONIC",
            "--event=cpu-clock",
            "--count=" + periodNanos,
            "--switch-events",
            "--call-graph=" + (recording.needsFramePointers() ? "fp" : "dwarf"),
            "--output=" + data(recording),
            "--");
    return command -> command.under(record);
  }

  private static Path data(Recording recording) {
    return recording.folder().resolve("perf.data");
  }

  @Override
  public List<Sample> collect(Recording recording) throws BenchmarkFailure {
    PerfStacks stacks = new PerfStacks(recording.needsFramePointers(), recording.tools());
    Map<Integer, Long> preemptedSince = new HashMap<>();
    List<Sample> samples = new ArrayList<>();
    PerfScript.forEach(
        new InputFile(script(recording)),
        event -> {
          if (!event.name().startsWith("PERF_RECORD")) {
            samples.add(
                new Sample(
                    Event.RUNNING, stacks.of(event.stack()), (double) periodNanos, event.nanos()));
          } else if (event.rest().contains("preempt")) {
            preemptedSince.put(event.thread(), event.nanos());
          } else {
            long since = requireNonNullElse(preemptedSince.remove(event.thread()), event.nanos());
            samples.add(
                new Sample(
                    Event.PREEMPTED, List.of(), (double) (event.nanos() - since), event.nanos()));
          }
        });
    return samples;
  }

  /** The text goes to a file, since it may be longer than a command's answer is allowed to be. */
  private static Path script(Recording recording) throws BenchmarkFailure {
    Path text = recording.folder().resolve("perf.txt");
    recording
        .tools()
        .ask(
            Command.of(
                    List.of(
                        program(recording.tools()),
                        "script",
                        "--input=" + data(recording),
                        "--no-inline",
                        "--no-demangle",
                        "--ns",
                        "--show-switch-events",
                        "--fields=comm,tid,time,period,event,ip,sym,dso"),
                    Map.of("DEBUGINFOD_URLS", ""))
                .under(List.of("sh", "-c", "exec \"$@\" >\"$0\"", text.toString())));
    return text;
  }
}
