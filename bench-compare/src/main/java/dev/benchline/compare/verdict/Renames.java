package dev.benchline.compare.verdict;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Series;
import java.util.Map;

/** Maps the old names of benchmarks, or of whole programs, to their new ones. */
@Internal
public record Renames(Map<String, String> newNames) {
  public Renames {
    newNames = Map.copyOf(newNames);
  }

  public Series apply(Series series) {
    String old = series.benchmark();
    String program = series.program();
    String name =
        newNames.getOrDefault(
            old, newNames.getOrDefault(program, program) + old.substring(program.length()));
    return new Series(name, series.dataset(), series.backend(), series.variant(), series.metric());
  }
}
