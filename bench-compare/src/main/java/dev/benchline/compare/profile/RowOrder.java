package dev.benchline.compare.profile;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import java.util.Comparator;

/** The order of a comparison's rows. Ties go by key. */
public enum RowOrder {
  /** By time gained, the most first. */
  TIME,
  /** By the ratio of the mean times of a call, the highest first; rows without one come last. */
  MEAN;

  Comparator<Row> comparator() {
    Comparator<Row> byTime = comparingLong(Row::deltaNanos).reversed().thenComparing(Row::key);
    return this == TIME
        ? byTime
        : comparingDouble((Row row) -> -row.meanRatio().orElse(-1)).thenComparing(byTime);
  }
}
