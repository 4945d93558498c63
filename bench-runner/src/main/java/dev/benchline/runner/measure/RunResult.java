package dev.benchline.runner.measure;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.result.Run;
import java.util.Map;

/**
 * A finished or interrupted run.
 *
 * @param typedNames each selected benchmark's name with its path as it was typed, which is its key
 *     in a {@code futhark bench} file
 */
public record RunResult(Run run, Map<String, String> typedNames) {
  public RunResult {
    typedNames = ImmutableMap.copyOf(typedNames);
  }
}
