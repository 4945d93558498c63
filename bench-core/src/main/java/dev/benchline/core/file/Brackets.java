package dev.benchline.core.file;

import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.List;

/** Takes apart text with nested brackets and quoted strings, as every IR has. */
@Internal
public final class Brackets {
  private Brackets() {}

  /** The position after the bracket that closes the one at {@code open}, or the end of the text. */
  public static int endOf(String text, int open) {
    int depth = 0;
    for (int at = open; at < text.length(); at = next(text, at)) {
      depth += change(text.charAt(at));
      if (depth == 0) {
        return at + 1;
      }
    }
    return text.length();
  }

  /** True if as many brackets close as open. */
  public static boolean areBalanced(List<String> lines) {
    int depth = 0;
    for (String line : lines) {
      for (int at = 0; at < line.length(); at = next(line, at)) {
        depth += change(line.charAt(at));
      }
    }
    return depth == 0;
  }

  /** The trimmed parts between the commas that are outside all brackets; none for blank text. */
  public static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int from = 0;
    for (int at = 0; at < text.length(); at = next(text, at)) {
      depth += change(text.charAt(at));
      if (depth == 0 && text.charAt(at) == ',') {
        parts.add(text.substring(from, at).strip());
        from = at + 1;
      }
    }
    parts.add(text.substring(from).strip());
    parts.removeIf(String::isEmpty);
    return parts;
  }

  private static int change(char c) {
    return switch (c) {
      case '(', '[', '{' -> 1;
      case ')', ']', '}' -> -1;
      default -> 0;
    };
  }

  /** Steps over a character, or over a whole string. */
  private static int next(String text, int at) {
    int end = at + 1;
    if (text.charAt(at) != '"') {
      return end;
    }
    while (end < text.length() && text.charAt(end) != '"') {
      end += text.charAt(end) == '\\' ? 2 : 1;
    }
    return end + 1;
  }
}
