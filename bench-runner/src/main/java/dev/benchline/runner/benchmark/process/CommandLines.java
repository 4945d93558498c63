package dev.benchline.runner.benchmark.process;

import dev.benchline.core.result.Series;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One command of {@code vs}, with its parameters filled in. The commands around it are for the
 * shell, and may be empty.
 *
 * @param parameters as the name of a dataset
 */
public record CommandLines(
    String name,
    String parameters,
    String line,
    String setup,
    String prepare,
    String conclude,
    String cleanup) {
  private static final Pattern QUOTED =
      Pattern.compile("\\\\.|'[^']*'|\"(?:[^\"\\\\$`]++|\\\\.)*+\"", Pattern.DOTALL);
  private static final Pattern SHELL_SYNTAX =
      Pattern.compile(
          "[|&;<>()$`*?\\[\\n]|(^|\\s)[~#]|^\\s*(\\w+=|(cd|exit|exec|eval|export|source|ulimit|umask|type|command|read|set|[.:!{])(\\s|$))");

  /**
   * Whether it has a pipe, a redirection, a variable, a wildcard or anything else that only a shell
   * understands.
   */
  boolean needsShell() {
    return shellSyntax().isPresent();
  }

  /** The first sign of that. */
  Optional<String> shellSyntax() {
    return SHELL_SYNTAX
        .matcher(QUOTED.matcher(line).replaceAll("x"))
        .results()
        .findFirst()
        .map(found -> '"' + found.group().strip() + '"');
  }

  Series series() {
    return new Series(name, parameters, "", "", Series.TIME);
  }
}
