package dev.benchline.runner.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.command.HarnessBuild;
import dev.benchline.runner.command.HarnessRound;
import dev.benchline.runner.command.Launcher;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Round;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Measures the benchmarks of a harness by themselves. Each process gives one sample, and the
 * variants take turns.
 */
final class HarnessSampler {
  private record Entry(HarnessBuild side, HarnessBuild.Listed listed) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Map<Entry, Long> iterations = new HashMap<>();
  private final ListMultimap<Series, Measurement> taken = LinkedListMultimap.create();

  private HarnessSampler() {}

  /** One for each benchmark, or for each set of benchmarks that share a process, by its name. */
  static Map<String, HarnessSampler> of(List<HarnessBuild> builds) {
    Map<String, HarnessSampler> samplers = new LinkedHashMap<>();
    for (HarnessBuild side : builds) {
      side.failures()
          .forEach(
              (name, failure) -> {
                Measurement failed = side.failure(BenchmarkSet.series(name, ""), failure);
                samplers
                    .computeIfAbsent(name, unused -> new HarnessSampler())
                    .taken
                    .put(failed.series(), failed);
              });
      side.benchmarks()
          .forEach(
              listed ->
                  samplers
                      .computeIfAbsent(
                          listed.set().sharesProcess()
                              ? listed.set().name()
                              : listed.series().label(),
                          unused -> new HarnessSampler())
                      .entries
                      .add(new Entry(side, listed)));
    }
    return samplers;
  }

  List<Measurement> measure(RunSettings options) {
    Stopwatch watch = Stopwatch.createStarted();
    for (int round = 0;
        !entries.isEmpty()
            && (round < options.minCalls() || watch.elapsed().compareTo(options.minTime()) < 0);
        round++) {
      Multimaps.index(entries, Entry::side)
          .asMap()
          .forEach(
              (side, ofSide) -> {
                try (HarnessRound fresh = side.round(Launcher.Placement.ANYWHERE)) {
                  ofSide.forEach(entry -> sample(entry, fresh));
                }
              });
    }
    return Multimaps.asMap(taken).values().stream().map(ProcessSampler::pooled).toList();
  }

  Optional<Probe> probe(Measurement timing) {
    return entries.stream()
        .filter(entry -> entry.side.named(entry.listed.series()).equals(timing.series()))
        .findFirst()
        .map(entry -> entry.side.probe(entry.listed, timing.median().orElseThrow()));
  }

  private void sample(Entry entry, Round round) {
    List<Measurement> sample =
        Attempt.of(
                () -> {
                  if (!iterations.containsKey(entry)) {
                    iterations.put(
                        entry, entry.listed.set().calibrate(entry.listed.series(), round));
                  }
                  return entry.side.sample(
                      entry.listed, requireNonNull(iterations.get(entry)), round);
                })
            .orElse(failure -> List.of(entry.side.failure(entry.listed.series(), failure)));
    sample.forEach(one -> taken.put(one.series(), one));
    if (sample.get(0).median().isEmpty()) {
      entries.remove(entry);
    }
  }
}
