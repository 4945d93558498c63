package dev.benchline.core.result;

import dev.benchline.core.Internal;

/**
 * The unit of a series, its direction, and whether it has noise.
 *
 * @param isExact true if measuring again gives the same figure, so that one sample settles a
 *     verdict
 */
public record Unit(String name, boolean lowerIsBetter, boolean isExact) {
  public static final Unit NANOSECONDS = new Unit("ns", true, false);
  public static final Unit BYTES = new Unit("bytes", true, true);
  public static final Unit COUNT = new Unit("count", true, true);

  /**
   * For a figure whose source does not say whether it has noise. Bytes and counts are then taken to
   * have none.
   */
  public Unit(String name, boolean lowerIsBetter) {
    this(name, lowerIsBetter, name.equals("bytes") || name.equals("count"));
  }

  /** This unit for a figure that varies from one process to the next, such as resident memory. */
  public Unit noisy() {
    return new Unit(name, lowerIsBetter, false);
  }

  /** True if figures in the two can be compared, whichever way each was taken to be better. */
  @Internal
  public boolean isLike(Unit other) {
    return name.equals(other.name) && isExact == other.isExact;
  }

  /** True for an amount in each second. */
  public boolean isRate() {
    return name.endsWith("/s");
  }
}
