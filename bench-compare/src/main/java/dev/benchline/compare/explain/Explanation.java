package dev.benchline.compare.explain;

import java.util.List;

/**
 * What was found behind one regression.
 *
 * @param summary a few sentences: the leading evidence, and whether the source or the compiler
 *     changed
 * @param evidence the strongest first
 * @param gaps what could not be captured, and why
 */
public record Explanation(String summary, List<Evidence> evidence, List<String> gaps) {
  /** For what did not regress. */
  public static final Explanation NONE = new Explanation("", List.of(), List.of());

  public Explanation {
    evidence = List.copyOf(evidence);
    gaps = List.copyOf(gaps);
  }

  public boolean isEmpty() {
    return summary.isEmpty();
  }
}
