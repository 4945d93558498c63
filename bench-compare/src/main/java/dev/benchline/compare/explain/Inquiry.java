package dev.benchline.compare.explain;

import java.util.Optional;

/**
 * The result of the search for a proof.
 *
 * @param text the answer; or what was ruled out and what is left
 * @param builds how many trials were built
 */
public record Inquiry(String text, Optional<Proof> proof, int builds) {
  /** For a metric that gets no search of its own, since its timing has one. */
  public static final Inquiry NONE = new Inquiry("", Optional.empty(), 0);
}
