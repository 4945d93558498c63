package dev.benchline.runner.measure;

import dev.benchline.runner.backend.Variant;

/**
 * The two sides of a paired comparison.
 *
 * @param compileTime true to also compare compile times, by compiling again and again
 */
public record Pairing(
    Source base, Variant baseVariant, Source head, Variant headVariant, boolean compileTime) {
  /** Two variants of the working tree. */
  public static Pairing of(Variant base, Variant head) {
    return new Pairing(Source.WORKING_TREE, base, Source.WORKING_TREE, head, false);
  }
}
