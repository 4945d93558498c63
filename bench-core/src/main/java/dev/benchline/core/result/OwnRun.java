package dev.benchline.core.result;

import dev.benchline.core.Internal;
import java.util.List;

/**
 * What one of a project's own benchmark commands gave.
 *
 * @param set the set of benchmarks that it ran; empty if it ran several
 * @param failure how it ended, and its output; empty if it succeeded
 */
@Internal
public record OwnRun(String set, String command, List<Measurement> measurements, String failure) {
  public OwnRun {
    measurements = List.copyOf(measurements);
  }
}
