package dev.benchline.core.tool.mlir;

import dev.benchline.core.file.Brackets;
import dev.benchline.core.pass.IrSyntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * MLIR, in any dialect.
 *
 * @param aliases a module is printed with names for long attributes and types, and a function alone
 *     without
 */
record MlirSyntax(Map<String, String> aliases) implements IrSyntax {
  private static final Pattern DEFINITION = Pattern.compile("([#!][\\w.$]+) = (?!loc\\()(.*)");
  private static final Pattern USE = Pattern.compile("[#!][\\w.$]++(?!<)");
  private static final Pattern NAME = Pattern.compile("[%^][\\w.$-]+");
  private static final String LOCATION = " loc(";

  /** The syntax of a dump with these lines. */
  static MlirSyntax of(List<String> lines) {
    MlirSyntax syntax = new MlirSyntax(new HashMap<>());
    for (String line : lines) {
      if (line.startsWith("#") || line.startsWith("!")) {
        Matcher definition = DEFINITION.matcher(line);
        // An alias's own aliases are left alone if it is long, since they could double it at each
        // level.
        if (definition.matches()) {
          String expanded = syntax.expanded(definition.group(2));
          syntax.aliases.put(
              definition.group(1), expanded.length() > 20_000 ? definition.group(2) : expanded);
        }
      }
    }
    return syntax;
  }

  @Override
  public String withoutNoise(String line) {
    if (line.startsWith("#loc") || line.startsWith("#di_")) {
      return "";
    }
    StringBuilder kept = new StringBuilder();
    int from = 0;
    for (int at = line.indexOf(LOCATION); at >= 0; at = line.indexOf(LOCATION, from)) {
      kept.append(line, from, at);
      from = Brackets.endOf(line, at + LOCATION.length() - 1);
    }
    return expanded(kept.append(line, from, line.length()).toString());
  }

  private String expanded(String text) {
    return aliases.isEmpty()
        ? text
        : USE.matcher(text)
            .replaceAll(
                use -> Matcher.quoteReplacement(aliases.getOrDefault(use.group(), use.group())));
  }

  @Override
  public String renamed(String line, UnaryOperator<String> rename) {
    return NAME.matcher(line)
        .replaceAll(name -> Matcher.quoteReplacement(rename.apply(name.group())));
  }
}
