package dev.benchline.core.pair;

import dev.benchline.core.Internal;

/** Tells by fresh pairs which of two timings is the lesser. */
@Internal
public interface SignificanceTest {
  /** Which side is confirmed to be faster. */
  enum Faster {
    BASE,
    NEW,
    NEITHER
  }

  Faster faster(PairedBenchmark benchmark);
}
