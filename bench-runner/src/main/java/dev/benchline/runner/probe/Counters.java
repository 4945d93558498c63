package dev.benchline.runner.probe;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.core.stack.Simulation;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.build.Attempt;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Counts the instructions, cache misses and branch misses of one call. */
record Counters(CallSimulator simulator, Tools tools) {
  private static final ImmutableMap<String, Simulation.Event> METRICS =
      ImmutableMap.of(
          Series.INSTRUCTIONS,
          Simulation.Event.INSTRUCTIONS,
          Series.CACHE_MISSES,
          Simulation.Event.CACHE_MISSES,
          Series.BRANCH_MISSES,
          Simulation.Event.BRANCH_MISSES);
  private static final double REPEATS_WITHIN = 1e-4;
  private static final int MOST_REPEATS = 4;

  /** Each is counted twice, and more often if the instructions do not repeat. */
  List<Measurement> count(Counting counting, long calls, Measurement timing)
      throws BenchmarkFailure {
    boolean inHardware = counting.way() != Counting.Way.WITH_SET_UP && hasHardware(tools);
    if (counting.way() == Counting.Way.WITH_SET_UP && counting.marks().isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN, "its harness cannot run a given number of iterations");
    }
    ListMultimap<String, Double> counts = LinkedListMultimap.create();
    List<Double> instructions = counts.get(Series.INSTRUCTIONS);
    while (instructions.size() < 2
        || (instructions.size() < MOST_REPEATS
            && Collections.max(instructions)
                > (1 + REPEATS_WITHIN) * Collections.min(instructions))) {
      (inHardware ? ofHardware(counting, calls) : simulated(counting, calls))
          .forEach((metric, count) -> counts.put(metric, Math.max(0, count)));
    }
    return METRICS.keySet().stream()
        .map(
            metric ->
                new Measurement(
                    timing.series().withMetric(inHardware ? metric : metric + Series.SIMULATED),
                    timing.machine(),
                    inHardware ? Unit.COUNT.noisy() : Unit.COUNT,
                    new Outcome.Measured(Samples.of(Doubles.toArray(counts.get(metric)))),
                    Map.of()))
        .toList();
  }

  private Map<String, Double> simulated(Counting counting, long calls) throws BenchmarkFailure {
    Simulation simulation = simulator.simulate(counting, calls);
    return Maps.transformValues(
        METRICS, event -> (double) Math.round(100 * simulation.of(event).total()) / 100);
  }

  private Map<String, Double> ofHardware(Counting counting, long calls) throws BenchmarkFailure {
    Map<String, Double> fewer = stat(counting.calls(), calls, tools);
    if (counting.way() == Counting.Way.WHOLE_PROCESS) {
      return fewer;
    }
    Map<String, Double> perCall = new LinkedHashMap<>(stat(counting.calls(), 2 * calls, tools));
    perCall.replaceAll((metric, more) -> (more - requireNonNull(fewer.get(metric))) / calls);
    return perCall;
  }

  static boolean hasHardware(Tools tools) {
    Counting.Calls nothing =
        (tool, wanted) -> {
          tools.ask(tool.apply(Command.of(List.of("true"), Map.of())));
          return 1;
        };
    return Attempt.of(() -> stat(nothing, 1, tools)).failure() == null;
  }

  /**
   * A processor with two kinds of core has a line for each, and the line of an unused kind has no
   * number.
   */
  private static Map<String, Double> stat(Counting.Calls calls, long count, Tools tools)
      throws BenchmarkFailure {
    Path file = tools.forThisJob("perf stat").resolve("counters");
    List<String> perf =
        List.of(
            "env",
            "LC_NUMERIC=C",
            Perf.program(tools),
            "stat",
            "--no-scale",
            "--field-separator=;",
            "--output=" + file,
            "--event="
                + METRICS.keySet().stream().map(metric -> metric + ":u").collect(joining(",")),
            "--");
    try {
      calls.make(command -> command.under(perf), count);
      Map<String, Double> counts = new HashMap<>();
      Pattern.compile("(?m)^(\\d+);[^;]*;(?:\\w+/)?([\\w-]+)")
          .matcher(SourceText.read(file))
          .results()
          .forEach(line -> counts.merge(line.group(2), Double.valueOf(line.group(1)), Double::sum));
      if (!counts.keySet().equals(METRICS.keySet())
          || counts.getOrDefault(Series.INSTRUCTIONS, 0.0) == 0) {
        throw new BenchmarkFailure(Outcome.Cause.TOOLCHAIN, "perf gave no hardware counters");
      }
      return counts;
    } finally {
      Workspace.delete(file);
    }
  }
}
