package dev.benchline.runner.backend.jax;

import java.util.List;

/**
 * Writes {@code XLA_FLAGS}, which XLA does not split as a shell does: it stops at the first word
 * that does not start with a hyphen, and knows quotes only round a value.
 */
public final class XlaFlags {
  private XlaFlags() {}

  /** {@code earlier}, which is in XLA's syntax already, and then the flags. */
  public static String append(String earlier, List<String> flags) {
    StringBuilder text = new StringBuilder(earlier);
    for (String word : flags) {
      int equals = word.indexOf('=');
      if (!word.startsWith("-")) {
        text.append('=').append(value(word));
      } else {
        text.append(' ')
            .append(
                equals < 0
                    ? word
                    : word.substring(0, equals + 1) + value(word.substring(equals + 1)));
      }
    }
    return text.toString().strip();
  }

  private static String value(String text) {
    return text.matches("(?s)['\"].*|.*\\s.*")
        ? '"' + text.replaceAll("[\"\\\\]", "\\\\$0") + '"'
        : text;
  }
}
