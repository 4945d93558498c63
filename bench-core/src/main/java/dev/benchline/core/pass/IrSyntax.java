package dev.benchline.core.pass;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What to ignore when comparing one kind of IR: debug information, and the names of values. */
public interface IrSyntax {
  /** The line without debug information and comments; blank if that is all it has. */
  String withoutNoise(String line);

  /** The line with each name of a value or a block put through {@code rename}. */
  String renamed(String line, UnaryOperator<String> rename);

  /** A function's non-blank lines, without debug information and comments. */
  default List<String> significant(List<String> lines) {
    return lines.stream().map(this::withoutNoise).filter(line -> !line.isBlank()).toList();
  }

  /** Significant lines with their names numbered by first appearance, and without indentation. */
  default List<String> numbered(List<String> significant) {
    Map<String, String> numbers = new HashMap<>();
    UnaryOperator<String> number =
        name -> numbers.computeIfAbsent(name, unused -> "%" + numbers.size());
    return significant.stream().map(line -> renamed(line.strip(), number)).toList();
  }
}
