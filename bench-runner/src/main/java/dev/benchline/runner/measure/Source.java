package dev.benchline.runner.measure;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Which state of the code to measure.
 *
 * @param folder where the suite's paths are looked up; null for the working folder
 * @param revision a name that git knows; null for the working tree as it is
 */
public record Source(@Nullable Path folder, @Nullable String revision) {
  public static final Source WORKING_TREE = new Source(null, null);

  public static Source at(String revision) {
    return new Source(null, revision);
  }
}
