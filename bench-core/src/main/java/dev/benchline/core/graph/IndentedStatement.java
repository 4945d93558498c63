package dev.benchline.core.graph;

import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.file.Brackets;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/**
 * A statement of an IR that is printed with indentation.
 *
 * @param text its lines, less those of the statements inside it
 */
@Internal
public record IndentedStatement(StringBuilder text, List<IndentedStatement> children) {
  private static final int MAX_NESTING = 200;

  /**
   * The outermost statements. One lasts until a line that is indented no more than it is, unless
   * that line closes its brackets.
   */
  public static List<IndentedStatement> of(InputFile file, Predicate<String> beginsStatement) {
    List<String> lines = TextLines.all(file);
    if (!Brackets.areBalanced(lines)) {
      throw new BenchlineException(file.path() + ": its brackets do not close; is it cut short?");
    }
    IndentedStatement root = new IndentedStatement(new StringBuilder(), new ArrayList<>());
    Deque<IndentedStatement> open = new ArrayDeque<>(List.of(root));
    Deque<Integer> indents = new ArrayDeque<>(List.of(-1));
    for (String line : Iterables.filter(lines, one -> !one.isBlank())) {
      String text = line.strip();
      int indent = line.indexOf(text) + (text.startsWith("}") || text.startsWith("^") ? 1 : 0);
      while (indent <= indents.element()) {
        indents.pop();
        open.pop();
      }
      if (beginsStatement.test(text)) {
        IndentedStatement statement = new IndentedStatement(new StringBuilder(), new ArrayList<>());
        open.element().children.add(statement);
        open.push(statement);
        indents.push(indent);
      }
      if (open.size() > MAX_NESTING) {
        throw new BenchlineException(
            file.path() + ": statements are nested more than " + MAX_NESTING + " deep");
      }
      open.element().text.append(text).append(' ');
    }
    return root.children;
  }
}
