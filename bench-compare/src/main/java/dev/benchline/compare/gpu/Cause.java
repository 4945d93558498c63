package dev.benchline.compare.gpu;

/**
 * A mechanism by which a kernel has become slower.
 *
 * @param nanos the time of one launch that it accounts for
 * @param text whole sentences that start with "It" or "Its": what happens, and what to do
 */
public record Cause(Mechanism mechanism, double nanos, String text) {
  /** In the order in which one gives rise to another. */
  public enum Mechanism {
    TENSOR_CORES,
    ATOMICS,
    LOCAL_MEMORY,
    PRECISION,
    DIVERGENCE,
    COALESCING,
    BANK_CONFLICT,
    OCCUPANCY,
    LAUNCH,
    WORK;

    /**
     * Whether it brings the later ones about, so that it leads where both would give all the time
     * back.
     */
    boolean hasSymptoms() {
      return compareTo(DIVERGENCE) < 0;
    }
  }
}
