package dev.benchline.compare.baseline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.benchline.compare.history.History;
import dev.benchline.compare.history.Trend;
import dev.benchline.compare.verdict.Renames;
import dev.benchline.compare.verdict.Side;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** For each series of a run, the nearest result among its ancestors. */
final class Bases {
  private record Found(Trend trend, int point) {
    int stop() {
      return trend.stop(point);
    }
  }

  private final Ancestry ancestry;
  private final Map<Series, Found> found = new HashMap<>();
  private final List<Measurement> measurements = new ArrayList<>();
  private final NavigableMap<Integer, List<Run>> runsByStop = new TreeMap<>();

  Bases(History history, Ancestry ancestry, Run head, int depth, Map<String, String> renames) {
    this.ancestry = ancestry;
    Set<String> machines = head.measurements().stream().map(Measurement::machine).collect(toSet());
    // The shards of a run may have been on unlike machines.
    Map<Series, String> machineOf =
        head.measurements().stream()
            .collect(toMap(Measurement::series, Measurement::machine, (a, b) -> b));
    Set<Series> wanted = machineOf.keySet();
    Set<String> builds = wanted.stream().map(Series::build).collect(toSet());
    List<Found> candidates =
        history.trends(ancestry.stops(), renames).stream()
            .filter(trend -> machines.contains(trend.key().machine()))
            .filter(
                trend ->
                    !wanted.contains(trend.key().series())
                        || trend.key().machine().equals(machineOf.get(trend.key().series())))
            .flatMap(trend -> nearest(trend, depth).stream())
            .toList();

    // What this run lacks counts as removed only if a base run of its other series has it.
    Map<Series, Found> chosen =
        candidates.stream()
            .collect(
                toMap(
                    one -> one.trend().key().series(),
                    one -> one,
                    (a, b) -> a.stop() >= b.stop() ? a : b,
                    LinkedHashMap::new));
    List<Found> shared =
        chosen.values().stream()
            .filter(one -> wanted.contains(one.trend().key().series()))
            .toList();
    Collection<Found> guides = shared.isEmpty() ? chosen.values() : shared;
    int nearest = guides.stream().mapToInt(Found::stop).max().orElse(-1);
    Set<String> nearestRuns =
        guides.stream().filter(one -> one.stop() == nearest).map(this::runId).collect(toSet());
    Map<String, List<Found>> byRun =
        chosen.values().stream()
            .filter(
                one ->
                    wanted.contains(one.trend().key().series())
                        || (nearestRuns.contains(runId(one))
                            && builds.contains(one.trend().key().series().build())))
            .collect(groupingBy(this::runId, TreeMap::new, Collectors.toList()));

    Renames names = new Renames(renames);
    byRun.forEach(
        (id, wantedOfRun) -> {
          Run run = history.load(id);
          Map<Series, Measurement> bySeries =
              run.measurements().stream()
                  .collect(toMap(m -> names.apply(m.series()), m -> m, (a, b) -> b));
          runsByStop
              .computeIfAbsent(wantedOfRun.get(0).stop(), unused -> new ArrayList<>())
              .add(run);
          for (Found one : wantedOfRun) {
            Measurement measurement = requireNonNull(bySeries.get(one.trend().key().series()));
            found.put(measurement.series(), one);
            measurements.add(measurement);
          }
        });
  }

  /** The latest figure within reach; failing that, the latest failure. */
  private Optional<Found> nearest(Trend trend, int depth) {
    List<Found> reachable =
        IntStream.iterate(
                trend.size() - 1,
                point -> point >= 0 && ancestry.distances().get(trend.stop(point)) < depth,
                point -> point - 1)
            .mapToObj(point -> new Found(trend, point))
            .toList();
    return reachable.stream()
        .filter(one -> !Double.isNaN(trend.median(one.point())))
        .findFirst()
        .or(() -> reachable.stream().findFirst());
  }

  private String runId(Found one) {
    return ancestry.stops().get(one.stop()).runs().get(one.trend().run(one.point())).id();
  }

  boolean isEmpty() {
    return measurements.isEmpty();
  }

  Side side() {
    Run nearest = Run.merge(runsByStop.lastEntry().getValue());
    return new Side(
        describe(runsByStop.lastKey()), nearest.toBuilder().measurements(measurements).build());
  }

  Optional<UsualRange> range(Measurement base) {
    Found one = requireNonNull(found.get(base.series()));
    return UsualRange.of(one.trend(), one.point());
  }

  /** Names a base that is further back than the side's. */
  List<String> caveats(Measurement base) {
    int stop = requireNonNull(found.get(base.series())).stop();
    return stop == runsByStop.lastKey() ? List.of() : List.of("against " + describe(stop));
  }

  private String describe(int stop) {
    return ancestry.stops().get(stop).shortName() + " (" + ancestry.place(stop) + ")";
  }
}
