package dev.benchline.core.result;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.Internal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Joins files that repeat one measurement, as a harness with one value for each run gives. */
@Internal
public final class Repeats {
  private Repeats() {}

  /**
   * Several runs seen as one, once their {@link Shards} are joined. Those of the last run's
   * revision and machine pool their samples, and a failure in any of them spoils the series;
   * otherwise the latest result of a series wins.
   */
  public static Run joined(List<Run> runs) {
    List<Run> oldestFirst = Shards.joined(runs);
    if (oldestFirst.size() == 1) {
      return oldestFirst.get(0);
    }
    Run last = oldestFirst.get(oldestFirst.size() - 1);
    Map<Series, List<Measurement>> repeats =
        oldestFirst.stream()
            .filter(
                run ->
                    run.revision().id().equals(last.revision().id())
                        && run.machine().name().equals(last.machine().name()))
            .distinct()
            .flatMap(run -> run.measurements().stream())
            .collect(groupingBy(Measurement::series, LinkedHashMap::new, Collectors.toList()));
    Run pooled =
        last.toBuilder()
            .measurements(repeats.values().stream().map(Repeats::pooled).toList())
            .build();
    Run.Builder joined =
        Run.merge(ImmutableList.<Run>builder().addAll(oldestFirst).add(pooled).build()).toBuilder()
            .interrupted(oldestFirst.stream().anyMatch(Run::interrupted))
            .warnings(
                oldestFirst.stream().flatMap(run -> run.warnings().stream()).distinct().toList());
    long revisions =
        oldestFirst.stream()
            .map(run -> run.revision().id())
            .filter(id -> !id.isEmpty())
            .distinct()
            .count();
    if (revisions > 1) {
      joined.warn(
          "these are the latest results of "
              + revisions
              + " revisions; \"benchline record\" keeps them all");
    }
    return joined.build();
  }

  private static Measurement pooled(List<Measurement> repeats) {
    Measurement last = repeats.get(repeats.size() - 1);
    List<Samples> samples =
        repeats.stream()
            .filter(one -> one.unit().equals(last.unit()))
            .flatMap(one -> one.samples().stream())
            .toList();
    return repeats.stream()
        .filter(one -> one.failure().isPresent())
        .findFirst()
        .orElseGet(
            () ->
                samples.size() > 1
                    ? last.with(new Outcome.Measured(Samples.concat(samples)))
                    : last);
  }
}
