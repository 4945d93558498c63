package dev.benchline.compare.verdict;

import dev.benchline.core.Glob;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The changes to a suite that are meant, and so trip no gate.
 *
 * @param removed the names of programs, benchmarks, or benchmarks with their datasets
 * @param changedInputs the starts of the new inputs' hashes
 */
@Internal
public record Intentions(List<Glob> removed, Set<String> changedInputs) {
  public static final Intentions NONE = new Intentions(List.of(), Set.of());

  /** How many digits of a hash name an input. */
  public static final int INPUT_DIGITS = 12;

  public Intentions {
    removed = List.copyOf(removed);
    changedInputs = Set.copyOf(changedInputs);
  }

  boolean coversRemovalOf(Series series) {
    return removed.stream()
        .anyMatch(
            name ->
                Stream.of(series.program(), series.benchmark(), series.label())
                    .anyMatch(name::matches));
  }
}
