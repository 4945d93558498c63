package dev.benchline.compare.profile;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeBasedTable;
import com.google.common.math.Quantiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.profile.Capture;
import dev.benchline.core.profile.Outline;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.View;
import dev.benchline.core.result.Magnitudes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToDoubleBiFunction;

/** The loads of a cluster's ranks, from which the ranks worth comparing are chosen. */
final class RankLoads {
  /** Ranks that are closer than this share of the mean count as alike. */
  private static final double MIN_GAP = 0.05;

  private final SortedMap<Integer, Outline> outlines = new TreeMap<>();
  private final TreeBasedTable<Integer, Integer, Outline.Load> loads = TreeBasedTable.create();

  /** Reads the outline of every rank. One that is cut short would seem fast, and is left out. */
  RankLoads(Capture capture, OptionalInt step, Consumer<String> warn) {
    capture.ranks().forEach((rank, profile) -> outlines.put(rank, profile.outline()));
    outlines.forEach(
        (rank, outline) -> {
          if (outline.cutShort()) {
            warn.accept(
                capture.name()
                    + " rank "
                    + rank
                    + " is cut short, and is left out of the choice of ranks");
          } else {
            loads.row(rank).putAll(outline.loads());
          }
        });
    if (loads.isEmpty()) {
      throw new BenchlineException(
          capture.name() + ": every rank is cut short; --rank shows what one holds");
    } else if (step.isPresent() && !loads.containsColumn(step.getAsInt())) {
      throw Slice.unknownStep(
          capture.name(),
          step.getAsInt(),
          Sets.difference(loads.columnKeySet(), Set.of(Profile.NO_STEP)));
    }
    step.ifPresent(
        only ->
            List.copyOf(loads.columnKeySet()).stream()
                .filter(other -> other != only)
                .forEach(other -> loads.column(other).clear()));
  }

  Set<Integer> ranks() {
    return loads.rowKeySet();
  }

  /** The ranks whose events can be compared in a view. */
  Set<Integer> ranksWith(View view) {
    return Sets.filter(ranks(), rank -> requireNonNull(outlines.get(rank)).views().contains(view));
  }

  boolean measures(View view) {
    return loads.values().stream().anyMatch(load -> load.nanos(view) > 0);
  }

  /**
   * The slowest and the fastest of some ranks. They are taken from one step, since a step that is
   * slow on every rank, as the first often is, shows no straggler.
   */
  Optional<RankFinding> straggler(View view, Set<Integer> among) {
    double mean = loads.values().stream().mapToLong(load -> load.nanos(view)).average().orElse(0);
    return loads.columnKeySet().stream()
        .filter(
            step -> mean > 0 && Sets.intersection(loads.column(step).keySet(), among).size() > 1)
        .map(
            step ->
                straggler(
                    view,
                    step,
                    Maps.transformValues(
                        Maps.filterKeys(loads.column(step), among::contains),
                        load -> load.nanos(view)),
                    mean))
        .max(comparingDouble(RankFinding::gap));
  }

  private static RankFinding straggler(View view, int step, Map<Integer, Long> nanos, double mean) {
    Map.Entry<Integer, Long> slow = Collections.max(nanos.entrySet(), Map.Entry.comparingByValue());
    Map.Entry<Integer, Long> fast = Collections.min(nanos.entrySet(), Map.Entry.comparingByValue());
    double gap = (double) (slow.getValue() - fast.getValue()) / mean;
    String text =
        gap < MIN_GAP
            ? "There is no straggler in "
                + subject(view)
                + ": the ranks are within "
                + Magnitudes.percent(gap)
                + " of one another."
            : "Rank "
                + slow.getKey()
                + (view == View.DEVICE ? " is the slowest" : " is idle longest")
                + (step == Profile.NO_STEP ? "" : ", in step " + step)
                + ": its "
                + subject(view)
                + " is "
                + Headlines.time((double) slow.getValue())
                + ", against "
                + Headlines.time((double) fast.getValue())
                + " on rank "
                + fast.getKey()
                + ".";
    return new RankFinding(
        view,
        gap < MIN_GAP ? RankFinding.Kind.BALANCED : RankFinding.Kind.STRAGGLER,
        slow.getKey(),
        fast.getKey(),
        step == Profile.NO_STEP ? OptionalInt.empty() : OptionalInt.of(step),
        gap,
        text);
  }

  /** Of some ranks, the one whose mean step changed most. Any notable slowdown comes first. */
  Optional<RankFinding> changeSince(RankLoads base, View view, Set<Integer> among) {
    Map<Integer, Double> ratios =
        Maps.toMap(
            Sets.filter(among, rank -> base.meanStep(rank, view) > 0),
            rank -> meanStep(rank, view) / base.meanStep(rank, view));
    if (ratios.isEmpty()) {
      return Optional.empty();
    }
    double lowest = Collections.min(ratios.values());
    double highest = Collections.max(ratios.values());
    boolean slower = highest - 1 >= Math.min(MIN_GAP, 1 - lowest);
    Set<Integer> notable =
        Maps.filterValues(ratios, ratio -> Math.abs(ratio - 1) >= MIN_GAP && ratio > 1 == slower)
            .keySet();
    int rank =
        Collections.max(
            notable.isEmpty() ? ratios.keySet() : notable,
            comparingDouble(one -> Math.abs(meanStep(one, view) - base.meanStep(one, view))));
    double ratio = requireNonNull(ratios.get(rank));
    String most =
        "from "
            + Headlines.time(base.meanStep(rank, view))
            + " to "
            + Headlines.time(meanStep(rank, view))
            + " a step ("
            + Headlines.change(ratio)
            + ").";
    RankFinding.Kind kind =
        notable.isEmpty()
            ? RankFinding.Kind.UNCHANGED
            : notable.size() == ratios.size() && ratios.size() > 1
                ? RankFinding.Kind.ALL_CHANGED
                : RankFinding.Kind.RANK_CHANGED;
    String text =
        switch (kind) {
          case UNCHANGED ->
              "No rank's " + subject(view) + " changed by 5%. Rank " + rank + " went " + most;
          case ALL_CHANGED ->
              "Every rank's "
                  + subject(view)
                  + (slower ? " rose, " : " fell, ")
                  + (highest / lowest < 1 + MIN_GAP
                      ? "about equally"
                      : "to between "
                          + Headlines.change(lowest)
                          + " and "
                          + Headlines.change(highest))
                  + ". Rank "
                  + rank
                  + " changed most, "
                  + most;
          default -> "Rank " + rank + " changed most: its " + subject(view) + " went " + most;
        };
    return Optional.of(
        new RankFinding(view, kind, rank, rank, OptionalInt.empty(), ratio - 1, text));
  }

  HeatMap heatMap(View view) {
    Map<Integer, Double> medians =
        Maps.toMap(
            loads.columnKeySet(),
            step ->
                Quantiles.median()
                    .compute(
                        loads.column(step).values().stream()
                            .mapToLong(load -> load.nanos(view))
                            .toArray()));
    return heatMap(view, (rank, step) -> requireNonNull(medians.get(step)), false);
  }

  /** A step that the base lacks is set against the base's mean step. */
  HeatMap heatMapSince(RankLoads base, View view) {
    return heatMap(
        view,
        (rank, step) ->
            Optional.ofNullable(base.loads.get(rank, step))
                .map(load -> (double) load.nanos(view))
                .orElseGet(() -> base.meanStep(rank, view)),
        true);
  }

  private HeatMap heatMap(
      View view, ToDoubleBiFunction<Integer, Integer> usual, boolean againstBase) {
    TreeBasedTable<Integer, Integer, HeatMap.Cell> cells = TreeBasedTable.create();
    loads
        .rowMap()
        .forEach(
            (rank, steps) ->
                steps.forEach(
                    (step, load) -> {
                      double reference = usual.applyAsDouble(rank, step);
                      cells.put(
                          rank,
                          step,
                          new HeatMap.Cell(
                              load.nanos(view),
                              reference > 0 ? (double) load.nanos(view) / reference : 1));
                    }));
    return new HeatMap(view, cells, againstBase);
  }

  private double meanStep(int rank, View view) {
    return loads.row(rank).values().stream()
        .mapToLong(load -> load.nanos(view))
        .average()
        .orElse(0);
  }

  private static String subject(View view) {
    return view == View.DEVICE ? "compute time" : "idle time";
  }
}
