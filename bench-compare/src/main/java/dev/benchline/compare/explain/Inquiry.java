package dev.benchline.compare.explain;

import dev.benchline.core.Internal;
import java.util.Optional;

/**
 * The result of the search for a proof.
 *
 * @param text the answer; or the smallest set that is known to give the time back
 * @param builds how many trials were built
 * @param lead the first sentence of the text
 */
public record Inquiry(String text, Optional<Proof> proof, int builds, @Internal String lead) {
  /** For a metric that gets no search of its own, since its timing has one. */
  public static final Inquiry NONE = new Inquiry("", Optional.empty(), 0);

  @Internal
  public Inquiry {}

  public Inquiry(String text, Optional<Proof> proof, int builds) {
    this(text, proof, builds, text);
  }
}
