package dev.benchline.compare.change;

import java.util.Arrays;

/**
 * A series that is sorted once, from which the ranks and the median of any stretch follow without
 * another sort.
 */
final class Ranks {
  private final double[] values;

  /** The positions of the values, from the smallest up. */
  private final int[] ascending;

  /** Each value's place among those; equal values have the same. */
  private final int[] places;

  /**
   * Values that are equal as floats count as equal, which lets a value and its position be sorted
   * as one number.
   */
  Ranks(double[] values) {
    this.values = values;
    long[] keys = new long[values.length];
    Arrays.setAll(keys, i -> (long) orderedBits((float) values[i]) << Integer.SIZE | i);
    Arrays.sort(keys);
    ascending = new int[keys.length];
    places = new int[keys.length];
    int place = 0;
    for (int i = 0; i < keys.length; i++) {
      place = keys[i] >> Integer.SIZE == keys[place] >> Integer.SIZE ? place : i;
      ascending[i] = (int) keys[i];
      places[ascending[i]] = place;
    }
  }

  private static int orderedBits(float value) {
    int bits = Float.floatToIntBits(value);
    return bits ^ ((bits >> 31) & Integer.MAX_VALUE);
  }

  /** The ranks within a stretch, less their mean. Equal values share the mean of their ranks. */
  double[] centred(int from, int to) {
    int[] below = new int[values.length + 1];
    for (int i = from; i < to; i++) {
      below[places[i] + 1]++;
    }
    for (int i = 1; i < below.length; i++) {
      below[i] += below[i - 1];
    }
    double[] ranks = new double[to - from];
    for (int i = from; i < to; i++) {
      ranks[i - from] = (below[places[i]] + below[places[i] + 1] - (to - from)) / 2.0;
    }
    return ranks;
  }

  double median(int from, int to) {
    int count = to - from;
    double[] lowerHalf = new double[count / 2 + 1];
    for (int i = 0, found = 0; found < lowerHalf.length; i++) {
      int position = ascending[i];
      lowerHalf[found] = values[position];
      // 1 if the position is in the stretch; a branch here could not be predicted.
      found += ((from - 1 - position) & (position - to)) >>> 31;
    }
    return (lowerHalf[(count - 1) / 2] + lowerHalf[count / 2]) / 2;
  }
}
