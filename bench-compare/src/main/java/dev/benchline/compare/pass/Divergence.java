package dev.benchline.compare.pass;

import dev.benchline.core.pass.IrText;
import org.jspecify.annotations.Nullable;

/**
 * The first point at which two builds of a function part.
 *
 * @param pass null if they differ before any pass
 * @param lasting false if they meet again
 * @param base the base's text at that point
 */
public record Divergence(
    String function,
    @Nullable String pass,
    Cause cause,
    boolean lasting,
    IrText base,
    IrText head) {
  /** What happened there. {@code toString} says it in words. */
  public enum Cause {
    INPUT("the inputs differ"),
    FIRST_DUMP("it differs in the first dump, and the input is not printed"),
    BOTH("it changes both sides, differently"),
    BASE_ONLY("it changes only the base"),
    NEW_ONLY("it changes only the new side");

    private final String words;

    Cause(String words) {
      this.words = words;
    }

    @Override
    public String toString() {
      return words;
    }
  }
}
