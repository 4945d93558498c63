package dev.benchline.compare.explain;

import java.util.Optional;

/**
 * What the search for a proof came to.
 *
 * @param text the answer; or what was ruled out and what is left
 * @param builds how many trials were built
 */
public record Inquiry(String text, Optional<Proof> proof, int builds) {
  /** For a figure that is not looked into, since its timing is. */
  public static final Inquiry NONE = new Inquiry("", Optional.empty(), 0);
}
