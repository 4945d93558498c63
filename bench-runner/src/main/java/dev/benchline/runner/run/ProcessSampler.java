package dev.benchline.runner.run;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Stopwatch;
import dev.benchline.core.Progress;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.runner.command.Executable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Measures an external command, its variants taking turns process by process. */
final class ProcessSampler {
  private ProcessSampler() {}

  static List<Measurement> measure(
      List<Executable> variants, RunSettings options, Progress progress) {
    Map<Executable, List<Measurement>> taken = new LinkedHashMap<>();
    List<Executable> alive = new ArrayList<>(variants);
    Stopwatch watch = Stopwatch.createStarted();
    // The first round only warms up, unless it fails.
    for (int round = 0;
        !alive.isEmpty()
            && (round <= options.minCalls() || watch.elapsed().compareTo(options.minTime()) < 0);
        round++) {
      for (Executable executable : List.copyOf(alive)) {
        progress.working(executable.name() + ", process " + (round + 1), Double.NaN);
        List<Measurement> process = executable.sample();
        if (process.stream().allMatch(measurement -> measurement.median().isEmpty())) {
          alive.remove(executable);
          taken.put(executable, process);
        } else if (round > 0) {
          taken.computeIfAbsent(executable, unused -> new ArrayList<>()).addAll(process);
        }
      }
    }
    return taken.values().stream()
        .flatMap(List::stream)
        .collect(groupingBy(Measurement::series, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(ProcessSampler::pooled)
        .toList();
  }

  /** One process that failed or skipped it spoils a series. */
  static Measurement pooled(List<Measurement> processes) {
    return processes.stream()
        .filter(measurement -> measurement.samples().isEmpty())
        .findFirst()
        .orElseGet(
            () ->
                processes
                    .get(0)
                    .with(
                        new Outcome.Measured(
                            Samples.concat(
                                processes.stream()
                                    .flatMap(one -> one.samples().stream())
                                    .toList()))));
  }
}
