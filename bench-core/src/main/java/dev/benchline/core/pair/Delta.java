package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One of the things in which two sides differ, or a pass that can be switched off.
 *
 * @param name a file's path, a flag, a variable or a pass
 * @param line an edit's first line on the new side; 0 for anything else
 * @param before the base's lines of an edit, or its value of a setting
 * @param after likewise of the new side
 * @param around the lines that open the blocks in which an edit lies, such as its function's
 */
@Internal
public record Delta(
    Kind kind, String name, int line, List<String> before, List<String> after, String around) {
  private static final Pattern PROSE =
      Pattern.compile(
          "(?i)(.*\\.(md|rst|txt|adoc|html|svg|png|[1-9])|(.*/)?(licen[cs]e|copying|changes|changelog|news|readme|\\.\\w*ignore))(?<!CMakeLists\\.txt)");

  /** {@code toString} gives the name that JSON uses. */
  public enum Kind {
    EDIT,
    FLAG,
    PASS,
    /** Another compiler or backend, which only its passes can say more of. */
    COMPILER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Delta setting(Kind kind, String name, List<String> before, List<String> after) {
    return new Delta(kind, name, 0, before, after, "");
  }

  /** Whether it is in a file that, by its name, is for people. */
  public boolean isProse() {
    return kind == Kind.EDIT && PROSE.matcher(name).matches();
  }

  /** Some of an edit's new lines. To undo them is to delete them. */
  public Delta part(int firstLine, int count) {
    return new Delta(
        kind,
        name,
        firstLine,
        List.of(),
        after.subList(firstLine - line, firstLine - line + count),
        around);
  }

  /** Whether this line of the new side is among its own. */
  public boolean covers(String file, int number) {
    return name.equals(file) && number >= line && number < line + after.size();
  }
}
