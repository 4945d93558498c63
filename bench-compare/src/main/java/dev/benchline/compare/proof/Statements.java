package dev.benchline.compare.proof;

import dev.benchline.compare.explain.SourceSyntax;
import dev.benchline.core.pair.Delta;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the statements of a hunk that could be deleted whole. */
final class Statements {
  private static final Pattern GOES_ON =
      Pattern.compile("\\s*(else|elif|except|finally|catch|[.{)\\]}]).*");
  private static final Pattern CANNOT_GO =
      Pattern.compile("\\s*(return|else|elif|case|[.{)\\]}]).*");

  private Statements() {}

  /** The new statements around one line of the hunk, the innermost first. */
  static List<Delta> around(Delta hunk, int line) {
    List<String> lines = hunk.after();
    List<Delta> statements = new ArrayList<>();
    int indent = Integer.MAX_VALUE;
    for (int first = line - hunk.line(); first >= 0; first--) {
      String head = SourceSyntax.code(lines.get(first));
      if (!head.isBlank() && !head.strip().equals("{") && SourceSyntax.indent(head) < indent) {
        if (SourceSyntax.functionAt(head).isPresent() && !head.endsWith(";")) {
          break;
        }
        indent = SourceSyntax.indent(head);
        int end = endOf(lines, first);
        List<String> own = lines.subList(first, end);
        if (!CANNOT_GO.matcher(head).matches()
            && SourceSyntax.depthOf(own) == 0
            && own.size() < lines.size()
            && hunk.before().stream()
                .map(String::strip)
                .noneMatch(lines.get(first).strip()::equals)) {
          statements.add(hunk.part(hunk.line() + first, own.size()));
        }
      }
    }
    return statements;
  }

  private static int endOf(List<String> lines, int first) {
    int indent = SourceSyntax.indent(lines.get(first));
    int end = first + 1;
    for (int next = end; next < lines.size(); next++) {
      String line = lines.get(next);
      if (!line.isBlank()) {
        if (SourceSyntax.indent(line) < indent
            || (SourceSyntax.indent(line) == indent && !GOES_ON.matcher(line).matches())) {
          break;
        }
        end = next + 1;
      }
    }
    return end;
  }
}
