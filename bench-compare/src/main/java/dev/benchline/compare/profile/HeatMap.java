package dev.benchline.compare.profile;

import com.google.common.collect.RowSortedTable;
import dev.benchline.core.profile.View;

/**
 * A cluster's time by rank and step: computing for the device's view, idle for the host's.
 *
 * @param cells by rank, then step
 * @param againstBase true if a ratio is to the same rank of a base, and not to the step's median
 */
public record HeatMap(
    View view, RowSortedTable<Integer, Integer, HeatMap.Cell> cells, boolean againstBase) {
  /** {@code ratio} is 1 where there is nothing to compare with. */
  public record Cell(long nanos, double ratio) {}
}
