package dev.benchline.core.code;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NVIDIA's PTX. */
final class PtxText {
  private static final Pattern FUNCTION =
      Pattern.compile("(?:\\.\\w+ ){0,9}\\.(?:entry|func) (?:\\([^)]*\\) ?)?([\\w$]++).*");
  private static final Pattern STATEMENT =
      Pattern.compile("(?:\\{ ?)?(@\\S+ )?([a-z][\\w.:]*+) ?(.*);(?: ?})?");

  private PtxText() {}

  static Symbols read(List<String> lines) {
    Symbols symbols = new Symbols();
    List<String> labels = new ArrayList<>();
    String function = "";
    StringJoiner statement = new StringJoiner(" ");
    for (String printed : lines) {
      String line =
          CharMatcher.whitespace().trimAndCollapseFrom(printed.replaceFirst("//.*", ""), ' ');
      Matcher header = FUNCTION.matcher(line);
      if (header.matches()) {
        function = header.group(1);
      } else if (line.matches("[\\w$]+:")) {
        labels.add(line.substring(0, line.length() - 1));
      } else if (statement.length() > 0 || line.matches("(\\{ ?)?[@a-z].*")) {
        // A call has a line for each argument.
        statement.add(line);
        Matcher parts = STATEMENT.matcher(line.contains(";") ? statement.toString() : "");
        if (parts.matches()) {
          String predicate = parts.group(1) == null ? "" : " " + parts.group(1).strip();
          symbols
              .code()
              .put(
                  function,
                  new Instruction(labels, parts.group(2), parts.group(3) + predicate, ""));
          labels.clear();
        }
        statement = line.contains(";") ? new StringJoiner(" ") : statement;
      }
    }
    return symbols;
  }
}
