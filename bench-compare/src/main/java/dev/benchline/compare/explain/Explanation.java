package dev.benchline.compare.explain;

import dev.benchline.core.Internal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What was found behind one regression.
 *
 * @param summary a few sentences: the leading evidence, and whether the source or the compiler
 *     changed
 * @param evidence the strongest first
 * @param gaps what could not be captured, and why
 * @param inquiry empty unless a proof was asked for
 */
public record Explanation(
    String summary, List<Evidence> evidence, List<String> gaps, Optional<Inquiry> inquiry) {
  /** For what did not regress. */
  public static final Explanation NONE = new Explanation("", List.of(), List.of());

  public Explanation {
    evidence = List.copyOf(evidence);
    gaps = List.copyOf(gaps);
  }

  public Explanation(String summary, List<Evidence> evidence, List<String> gaps) {
    this(summary, evidence, gaps, Optional.empty());
  }

  @Internal
  public Explanation with(Inquiry made) {
    return new Explanation(summary, evidence, gaps, Optional.of(made));
  }

  /** Only what the verdict itself brought: the part of the code's layout. */
  Explanation ofLayout() {
    List<Evidence> layout =
        evidence.stream().filter(one -> one.kind() == Evidence.Kind.LAYOUT).toList();
    return layout.isEmpty() ? NONE : new Explanation(summary, layout, List.of());
  }

  /** With the evidence of another after its own. */
  Explanation plus(Explanation other) {
    return new Explanation(
        summary, Stream.concat(evidence.stream(), other.evidence.stream()).toList(), gaps, inquiry);
  }

  public Optional<Proof> proof() {
    return inquiry.flatMap(Inquiry::proof);
  }

  /** The result of the search for a proof, and then the summary. */
  public String text() {
    return (inquiry.map(Inquiry::text).orElse("") + " " + summary).strip();
  }

  public boolean isEmpty() {
    return text().isEmpty();
  }
}
