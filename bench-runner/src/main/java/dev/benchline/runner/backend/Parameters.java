package dev.benchline.runner.backend;

import dev.benchline.core.Internal;
import dev.benchline.core.ShellWords;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The values that a variant of a sweep has. Each backend gives them to a program in its own way.
 */
@Internal
public final class Parameters {
  /** Holds words such as {@code TILE=16}, quoted as for a shell. */
  public static final String VARIABLE = "BENCHLINE_PARAMETERS";

  private Parameters() {}

  public static Map<String, String> of(Variant variant) {
    Map<String, String> values = new LinkedHashMap<>();
    ShellWords.split(variant.environment().getOrDefault(VARIABLE, ""))
        .forEach(
            word ->
                values.put(
                    word.replaceFirst("(?s)=.*", ""), word.substring(word.indexOf('=') + 1)));
    return values;
  }

  /**
   * The variant with a flag for each value, such as {@code -DTILE=16} for the prefix {@code -D}.
   */
  public static Variant asFlags(String prefix, Variant variant) {
    return variant.overlaidWith(
        Variant.PLAIN.withFlags(
            of(variant).entrySet().stream().map(value -> prefix + value).toList()));
  }

  /** The variant as it was before {@link #asFlags}. */
  public static Variant withoutFlags(Variant variant) {
    return variant.withFlags(
        variant.flags().subList(0, variant.flags().size() - of(variant).size()));
  }
}
