package dev.benchline.core.tool.xla;

import com.google.common.base.CharMatcher;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.Brackets;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The computations of a module of HLO text, in its long or its short form. */
record HloModule(String name, String entry, Map<String, List<Instruction>> computations) {
  private static final Pattern COMPUTATION =
      Pattern.compile("\\s*(ENTRY )?%?([\\w.-]+) (?:\\(.*)?\\{\\s*");
  private static final Pattern INSTRUCTION = Pattern.compile("\\s*(ROOT )?%?([\\w.-]+) = (.*)");
  private static final Pattern OPCODE = Pattern.compile(" ([\\w-]+)\\(");
  private static final Pattern COMMENT = Pattern.compile("/\\*[^*]*\\*/");

  /**
   * One line.
   *
   * @param arguments what is in its parentheses: operands, a parameter's number or a literal
   */
  record Instruction(
      String name,
      boolean isRoot,
      String shape,
      String opcode,
      String arguments,
      Map<String, String> attributes) {
    /** An operand may come after its shape. */
    List<String> operands() {
      return Brackets.split(arguments).stream()
          .map(operand -> bare(operand.substring(operand.lastIndexOf(' ') + 1)))
          .toList();
    }

    /** The computations that these attributes name. */
    List<String> called(String... keys) {
      return Stream.of(keys)
          .flatMap(
              key ->
                  Brackets.split(CharMatcher.anyOf("{}").trimFrom(attributes.getOrDefault(key, "")))
                      .stream())
          .map(HloModule::bare)
          .toList();
    }
  }

  private static String bare(String name) {
    return CharMatcher.is('%').trimLeadingFrom(name);
  }

  static HloModule read(InputFile file) {
    String name = "";
    String entry = null;
    Map<String, List<Instruction>> computations = new HashMap<>();
    List<Instruction> open = null;
    int number = 0;
    for (String line : TextLines.all(file)) {
      number++;
      Matcher computation = COMPUTATION.matcher(line);
      if (line.startsWith("HloModule ")) {
        if (entry != null) {
          throw new BenchlineException(
              file.path() + ":" + number + ": a second module; save each in a file of its own");
        }
        name = line.substring("HloModule ".length()).replaceFirst(",.*", "");
      } else if (open == null && computation.matches()) {
        open = new ArrayList<>();
        computations.put(computation.group(2), open);
        entry = computation.group(1) == null ? entry : computation.group(2);
      } else if (line.strip().startsWith("}")) {
        open = null;
      } else if (open != null && !line.isBlank()) {
        String position = file.path() + ":" + number;
        open.add(
            instruction(line)
                .orElseThrow(
                    () ->
                        new BenchlineException(
                            position + ": not an HLO instruction; is the file cut short?")));
      }
    }
    if (entry == null || open != null) {
      throw new BenchlineException(
          file.path() + ": has no whole ENTRY computation; is it cut short?");
    }
    return new HloModule(name, entry, computations);
  }

  private static Optional<Instruction> instruction(String line) {
    Matcher parts = INSTRUCTION.matcher(COMMENT.matcher(line).replaceAll(""));
    if (!parts.matches()) {
      return Optional.empty();
    }
    String rest = parts.group(3);
    Matcher opcode = OPCODE.matcher(rest);
    if (!opcode.find(rest.startsWith("(") ? Brackets.endOf(rest, 0) : 0)
        || !Brackets.areBalanced(List.of(rest))) {
      return Optional.empty();
    }
    int end = Brackets.endOf(rest, opcode.end() - 1);
    Map<String, String> attributes = new HashMap<>();
    for (String attribute : Brackets.split(rest.substring(end))) {
      int equals = attribute.indexOf('=');
      attributes.put(attribute.substring(0, Math.max(equals, 0)), attribute.substring(equals + 1));
    }
    return Optional.of(
        new Instruction(
            parts.group(2),
            parts.group(1) != null,
            rest.substring(0, opcode.start()),
            opcode.group(1),
            rest.substring(opcode.end(), end - 1),
            attributes));
  }
}
