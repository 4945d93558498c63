package dev.benchline.core;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;

/** Percentiles by sorting, since Guava's selection takes quadratic time on equal values. */
@Internal
public final class Percentiles {
  private Percentiles() {}

  public static double median(double... values) {
    return of(values, 50);
  }

  /** From 0, the smallest value, to 100, the largest, interpolating between neighbours. */
  public static double of(double[] values, int percent) {
    checkArgument(values.length > 0 && percent >= 0 && percent <= 100, "no such percentile");
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    long position = (long) percent * (sorted.length - 1);
    int below = (int) (position / 100);
    return position % 100 == 0
        ? sorted[below]
        : sorted[below] + (sorted[below + 1] - sorted[below]) * (double) (position % 100) / 100;
  }
}
