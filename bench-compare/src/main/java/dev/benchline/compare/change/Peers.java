package dev.benchline.compare.change;

import static java.util.Comparator.comparingDouble;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes the machine out of its series. A series' peers are those that jump most like it from one
 * revision to the next; what they have in common at a revision is the machine's doing.
 */
final class Peers {
  private static final int WANTED = 7;
  private static final int NEEDED = 3;
  private static final int JUMPS_COMPARED = 256;
  private static final int CANDIDATES = 2000;

  /** Peers are used only if they leave a series at most this rough. */
  private static final double SMOOTHER = 0.9;

  private final int[][] peers;

  /** {@code logs} has a row for each series and a column for each revision, with NaN for a gap. */
  Peers(double[][] logs) {
    float[][] jumps = Stream.of(logs).map(Peers::jumps).toArray(float[][]::new);
    peers =
        IntStream.range(0, logs.length)
            .parallel()
            .mapToObj(series -> nearest(series, jumps))
            .toArray(int[][]::new);
  }

  private static float[] jumps(double[] logs) {
    float[] jumps = new float[Math.min(JUMPS_COMPARED, logs.length - 1)];
    for (int i = 0; i < jumps.length; i++) {
      int at = (int) ((long) i * (logs.length - 1) / jumps.length);
      jumps[i] = (float) (logs[at + 1] - logs[at]);
    }
    return jumps;
  }

  /** In a very large suite, only the series with the nearest names are tried. */
  private static int[] nearest(int series, float[][] jumps) {
    int first = Math.max(0, Math.min(series - CANDIDATES / 2, jumps.length - CANDIDATES));
    int end = Math.min(jumps.length, first + CANDIDATES);
    int[] known =
        IntStream.range(0, jumps[series].length)
            .filter(i -> !Float.isNaN(jumps[series][i]))
            .toArray();
    double[] distances =
        IntStream.range(first, end)
            .mapToDouble(other -> distance(jumps[series], jumps[other], known))
            .toArray();
    return Ints.toArray(
        IntStream.range(first, end)
            .filter(other -> other != series && Double.isFinite(distances[other - first]))
            .boxed()
            .collect(
                Comparators.least(WANTED, comparingDouble(other -> distances[other - first]))));
  }

  /** Infinite unless the other series covers most of this one. */
  private static double distance(float[] own, float[] other, int[] known) {
    float sum = 0;
    int shared = 0;
    for (int i : known) {
      if (!Float.isNaN(other[i])) {
        sum += Math.abs(own[i] - other[i]);
        shared++;
      }
    }
    return shared > 0.8 * known.length ? sum / shared : Double.POSITIVE_INFINITY;
  }

  /**
   * A series less its peers' noise; empty if it has too few, or if they do not make it smoother.
   *
   * @param columns where the series has its {@code logs}
   * @param noise for each series and revision, how far it lies from its level
   */
  Optional<double[]> corrected(int series, int[] columns, double[] logs, double[][] noise) {
    if (peers[series].length < NEEDED) {
      return Optional.empty();
    }
    double[] corrected = logs.clone();
    double[] shifts = new double[WANTED];
    for (int i = 0; i < columns.length; i++) {
      int count = 0;
      for (int peer : peers[series]) {
        if (!Double.isNaN(noise[peer][columns[i]])) {
          shifts[count++] = noise[peer][columns[i]];
        }
      }
      Arrays.sort(shifts, 0, count);
      corrected[i] -= count == 0 ? 0 : (shifts[count / 2] + shifts[(count - 1) / 2]) / 2;
    }
    return roughness(corrected) <= SMOOTHER * roughness(logs)
        ? Optional.of(corrected)
        : Optional.empty();
  }

  private static double roughness(double[] values) {
    return IntStream.range(1, values.length)
        .mapToDouble(i -> Math.abs(values[i] - values[i - 1]))
        .sum();
  }
}
