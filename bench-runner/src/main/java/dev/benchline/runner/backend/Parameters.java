package dev.benchline.runner.backend;

import dev.benchline.core.Internal;
import dev.benchline.core.ShellWords;
import java.util.Map;

/**
 * The values that a variant of a sweep has. Each backend gives them to a program in its own way.
 */
@Internal
public final class Parameters {

  private Parameters() {}

  /**
   * How a server or a script is told of them: as words such as {@code TILE=16}, quoted as for a
   * shell.
   */
  public static Map<String, String> asVariable(Variant variant) {
    return variant.parameters().isEmpty()
        ? Map.of()
        : Map.of(
            "BENCHLINE_PARAMETERS",
            ShellWords.join(
                variant.parameters().entrySet().stream().map(String::valueOf).toList()));
  }

  /**
   * The variant with a flag for each value, such as {@code -DTILE=16} for the prefix {@code -D}.
   */
  public static Variant asFlags(String prefix, Variant variant) {
    return variant.overlaidWith(
        Variant.PLAIN.withFlags(
            variant.parameters().entrySet().stream().map(value -> prefix + value).toList()));
  }

  /** The variant as it was before {@link #asFlags}. */
  public static Variant withoutFlags(Variant variant) {
    return variant.withFlags(
        variant.flags().subList(0, variant.flags().size() - variant.parameters().size()));
  }
}
