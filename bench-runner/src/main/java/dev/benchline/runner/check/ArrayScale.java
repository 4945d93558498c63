package dev.benchline.runner.check;

import dev.benchline.core.value.ElementType;
import dev.benchline.core.value.StoredValue;
import java.io.IOException;

/**
 * The magnitudes of an array's finite elements, found in one pass and constant memory.
 *
 * @param median of the nonzero elements other than the largest, rounded down by at most 6%; 0 if
 *     there are none
 */
record ArrayScale(double largest, double median) {
  /** A histogram bucket is a double's exponent and the first four bits of its fraction. */
  private static final int DROPPED_BITS = 48;

  static ArrayScale of(StoredValue array) throws IOException {
    ElementType type = array.type().element();
    long[] histogram = new long[bucket(Double.MAX_VALUE) + 1];
    long nonzero = 0;
    double largest = 0;
    try (Chunks chunks = new Chunks(array)) {
      while (chunks.next()) {
        for (int i = 0, count = chunks.count(); i < count; i++) {
          double magnitude = Math.abs(type.toDouble(chunks.element(i)));
          if (magnitude > 0 && Double.isFinite(magnitude)) {
            histogram[bucket(magnitude)]++;
            nonzero++;
            largest = Math.max(largest, magnitude);
          }
        }
      }
    }
    int median = 0;
    for (long seen = histogram[0]; seen < nonzero / 2; seen += histogram[median]) {
      median++;
    }
    return new ArrayScale(largest, Double.longBitsToDouble((long) median << DROPPED_BITS));
  }

  private static int bucket(double magnitude) {
    return (int) (Double.doubleToRawLongBits(magnitude) >>> DROPPED_BITS);
  }
}
