package dev.benchline.compare.change;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Cuts a series of logarithms where the ranks on one side differ from those on the other. Ranks
 * make it blind to outliers. It splits greedily, and then drops the weakest cut until all are
 * strong.
 */
final class RankScan {
  private static final int SHORTEST = 5;
  private static final double SMALLEST_RISE = 0.01;
  private static final double Z_TO_SPLIT = 3;
  private static final double Z_TO_KEEP = 4.5;

  /** A step this many times the scatter needs no long series, and no peers, to be believed. */
  private static final double CLEAR = 3;

  private static final double SMALLEST_CLEAR_RISE = 0.03;

  /** Five points a side give at most 2.6. */
  private static final double Z_TO_SPLIT_CLEAR = 2.5;

  private record Peak(double z, int position) {}

  private final double[] values;

  private final Ranks ranks;

  private final Map<Long, Peak> peaks = new HashMap<>();

  RankScan(double[] values) {
    this.values = values;
    this.ranks = new Ranks(values);
  }

  /** The cuts of a series whose noise is independent from one point to the next. */
  List<Integer> cuts() {
    return cuts(1);
  }

  /** The cuts of a series that may drift with its machine, which makes each point tell less. */
  List<Integer> cutsDespiteDrift() {
    List<Integer> cuts = cuts(1);
    double persistence =
        cuts.isEmpty()
            ? 0
            : Math.max(0, new RankScan(new Segmentation(values, cuts).residuals()).persistence());
    return persistence == 0 ? cuts : cuts(Math.sqrt((1 - persistence) / (1 + persistence)));
  }

  private List<Integer> cuts(double discount) {
    return pruned(
        split(0, values.length, Z_TO_SPLIT),
        Z_TO_KEEP,
        (from, cut, to) ->
            Math.abs(rise(from, cut, to)) < SMALLEST_RISE ? 0 : discount * scan(from, to).z());
  }

  /** The cuts of steps that are far larger than the noise. */
  List<Integer> clearCuts() {
    List<Integer> cuts = pruned(split(0, values.length, Z_TO_SPLIT_CLEAR), 0, (from, cut, to) -> 0);
    double scatter =
        cuts.isEmpty()
            ? 0
            : Segmentation.spread(new Segmentation(values, cuts).residuals(), 0, values.length);
    return pruned(
        cuts,
        CLEAR,
        (from, cut, to) -> {
          double rise = Math.abs(rise(from, cut, to));
          return rise < SMALLEST_CLEAR_RISE
              ? 0
              : rise
                  / Doubles.max(
                      scatter,
                      Segmentation.spread(values, from, cut),
                      Segmentation.spread(values, cut, to));
        });
  }

  private interface Score {
    double of(int from, int cut, int to);
  }

  private List<Integer> split(int from, int to, double z) {
    Peak peak = scan(from, to);
    if (peak.z() < z) {
      return List.of();
    }
    return ImmutableList.<Integer>builder()
        .addAll(split(from, peak.position(), z))
        .add(peak.position())
        .addAll(split(peak.position(), to, z))
        .build();
  }

  private List<Integer> pruned(List<Integer> candidates, double needed, Score score) {
    List<Integer> bounds = new ArrayList<>(candidates);
    bounds.add(0, 0);
    bounds.add(values.length);
    Map<List<Integer>, Integer> places = new HashMap<>();
    Map<List<Integer>, Double> scores = new HashMap<>();
    while (bounds.size() > 2) {
      for (int i = 1; i < bounds.size() - 1; i++) {
        int current = bounds.get(i);
        bounds.set(
            i,
            places.computeIfAbsent(
                List.of(bounds.get(i - 1), bounds.get(i + 1)),
                ends -> located(ends.get(0), current, ends.get(1))));
      }
      List<Double> all =
          IntStream.range(1, bounds.size() - 1)
              .mapToObj(
                  i ->
                      scores.computeIfAbsent(
                          List.copyOf(bounds.subList(i - 1, i + 2)),
                          at -> score.of(at.get(0), at.get(1), at.get(2))))
              .toList();
      double weakest = Collections.min(all);
      if (weakest >= needed) {
        break;
      }
      bounds.remove(all.indexOf(weakest) + 1);
    }
    return List.copyOf(bounds.subList(1, bounds.size() - 1));
  }

  /**
   * Ranks find a step but place it poorly, since they draw it towards the middle. So the cut moves
   * to where two levels fit best, under a loss that is robust to outliers.
   */
  private int located(int from, int current, int to) {
    Peak peak = scan(from, to);
    boolean peakMisses =
        peak.z() == 0
            || Math.abs(rise(from, current, to))
                > CLEAR * Math.abs(rise(from, peak.position(), to));
    int cut = peakMisses ? current : peak.position();
    for (int round = 0; round < 2; round++) {
      double before = ranks.median(from, cut);
      double after = ranks.median(cut, to);
      double[] misses = new double[to - from];
      for (int i = from; i < to; i++) {
        misses[i - from] = Math.abs(values[i] - (i < cut ? before : after));
      }
      double scale =
          Math.max(
              1.4826 * Segmentation.median(misses, 0, misses.length),
              Math.abs(after - before) / 10);
      double cost = 0;
      double least = Double.POSITIVE_INFINITY;
      for (int i = from; i < to - 3 && scale > 0; i++) {
        cost += Math.log(loss((values[i] - before) / scale) / loss((values[i] - after) / scale));
        if (i >= from + 2 && cost < least) {
          least = cost;
          cut = i + 1;
        }
      }
    }
    return cut;
  }

  /** Its logarithm is that of Student's t with three degrees of freedom, up to scale. */
  private static double loss(double miss) {
    return 3 + miss * miss;
  }

  private double rise(int from, int cut, int to) {
    return ranks.median(cut, to) - ranks.median(from, cut);
  }

  private Peak scan(int from, int to) {
    return peaks.computeIfAbsent(
        (long) from << 32 | to,
        unused -> {
          int n = to - from;
          double[] centred = ranks.centred(from, to);
          double variance = sumOfSquares(centred) / (n - 1);
          double most = 0;
          int position = from;
          double sum = 0;
          for (int t = 1; t <= n - SHORTEST; t++) {
            sum += centred[t - 1];
            double weight = (double) t * (n - t);
            if (t >= SHORTEST && sum * sum > most * weight) {
              most = sum * sum / weight;
              position = from + t;
            }
          }
          return new Peak(most == 0 ? 0 : Math.sqrt(most * n / variance), position);
        });
  }

  /** The correlation of each point's rank with the next one's. */
  private double persistence() {
    double[] centred = ranks.centred(0, values.length);
    double total = sumOfSquares(centred);
    return total == 0
        ? 0
        : IntStream.range(1, centred.length).mapToDouble(i -> centred[i] * centred[i - 1]).sum()
            / total;
  }

  private static double sumOfSquares(double[] numbers) {
    double sum = 0;
    for (double number : numbers) {
      sum += number * number;
    }
    return sum;
  }
}
