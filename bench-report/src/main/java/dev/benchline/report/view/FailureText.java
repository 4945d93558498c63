package dev.benchline.report.view;

import dev.benchline.core.Internal;
import java.util.List;
import java.util.regex.Pattern;

/** A failure's message, for people. */
@Internal
public final class FailureText {
  /** The copies of a project that builds are made in: in the store, or in the temporary folder. */
  private static final Pattern SCRATCH =
      Pattern.compile(
          "(?<![\\w./~-])(?:[\\w./~-]*/)?(?:\\.benchline/(?:cache/trees/[^/\\s]++/tree|(?:worktrees|work)/[^/\\s]++/[^/\\s]++)|benchline-[0-9a-f-]{36}/tree)/");

  private static final Pattern ERROR =
      Pattern.compile("(?i)error(?:\\[\\w++\\])?: |undefined reference|panicked at|^panic: ");

  private FailureText() {}

  /** Puts the error line first, and makes paths relative to the project's root. */
  public static String of(String message) {
    String text = SCRATCH.matcher(message).replaceAll("").strip();
    String gist = gist(text);
    return text.startsWith(gist) ? text : gist + "\n\n" + text;
  }

  /**
   * The line that states the error. A compiler often says where it is before it says what is wrong.
   */
  public static String gist(String message) {
    List<String> lines = SCRATCH.matcher(message).replaceAll("").strip().lines().toList();
    return lines.stream()
        .filter(ERROR.asPredicate())
        .findFirst()
        .orElse(lines.isEmpty() ? "" : lines.get(0))
        .strip();
  }
}
