package dev.benchline.compare.explain;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.benchline.core.Internal;
import dev.benchline.core.pair.Delta;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads names off lines of C, C++, Go, Rust, Python, Java and their like, with no parser: a hunk is
 * no whole program.
 */
@Internal
public final class SourceSyntax {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern COMMENT =
      Pattern.compile("(^|\\s)(//|# ).*|/\\*.*?(\\*/|$)|^\\s*\\*(\\s.*|/)?$");
  private static final Pattern LITERAL =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)'");
  private static final String NO_STATEMENT =
      "(?!\\s*+(?:if|elif|else|for|while|switch|match|case|do|return|with|except|assert|catch|defer|go|goto|await|yield|raise|throw|new|delete|and|or|not|in|sizeof|import|from|use|package|var|const\\s*\\()\\b)";
  private static final String TYPE = "\\s*+[A-Za-z_][\\w:<>,*&\\[\\] ]*?[\\w>\\]][\\s*&]+";

  private static final ImmutableList<Pattern> FUNCTIONS =
      patterns(
          "\\b(?:fn|def|func)\\s+(?:\\([^)]*\\)\\s*)?(\\w+)",
          "^"
              + NO_STATEMENT
              + "(?!.*\\bfunc\\b)(?:"
              + TYPE
              + ")?(?<!^\\s{1,99})(?:\\w+::)*(?<![\\w.])~?(\\w+)\\s*\\(");
  private static final ImmutableList<Pattern> OTHER_NAMES =
      patterns(
          "(?:\\b(?:class|struct|enum|union|trait|type|mod|var|let(?: mut)?|using|as)|#\\s*define|macro_rules!)\\s+(\\w+)(?!\\s+\\**\\w+\\s*[,)])",
          "\\b(?:const|static)\\s+(\\w+)\\s*[:=]",
          "(\\w+)(?=(?:, \\w+)*\\s*:=)",
          "^" + NO_STATEMENT + TYPE + "(\\w+)\\s*[=;\\[]",
          "^\\s*(?:self\\.)?(\\w+)\\s*(?::[^=]+)?=(?!=)[^;]*$",
          "^\\s*(?:pub(?:\\(\\w+\\))? )?(\\w+): [&A-Za-z][\\w:<>, &'\\[\\]]*,$",
          "^\\t(\\w+) +[\\w.*\\[\\]]+$",
          "^\\s*(?:import )?(?:\\w+ )?\"(?:[^\"]*/)?(\\w+)\"$");
  private static final Pattern IMPORT =
      Pattern.compile("\\s*(?:(?:pub )?use .*::|from \\S+ import |import (?![\"(]))(.*)");

  /** Longer lines are data, on which these patterns would be slow. */
  private static final int LONGEST_LINE = 300;

  private SourceSyntax() {}

  private static ImmutableList<Pattern> patterns(String... regexes) {
    return Stream.of(regexes).map(Pattern::compile).collect(ImmutableList.toImmutableList());
  }

  /** Without its comment. */
  public static String code(String line) {
    return line.length() > LONGEST_LINE
        ? line
        : COMMENT.matcher(line).replaceAll("").stripTrailing();
  }

  public static Set<String> words(List<String> lines) {
    return lines.stream()
        .flatMap(line -> WORD.matcher(code(line)).results())
        .map(MatchResult::group)
        .collect(toSet());
  }

  /** The function that a line starts to define or declare. */
  public static Optional<String> functionAt(String line) {
    return found(FUNCTIONS, line).findFirst();
  }

  /** The functions, types, constants, variables, fields and imports that the lines bring in. */
  public static Set<String> definedIn(List<String> lines) {
    return lines.stream()
        .flatMap(
            line ->
                Streams.concat(functionAt(line).stream(), found(OTHER_NAMES, line), imported(line)))
        .collect(toSet());
  }

  private static Stream<String> imported(String line) {
    Matcher names = IMPORT.matcher(line);
    return names.matches() ? words(List.of(names.group(1))).stream() : Stream.empty();
  }

  private static Stream<String> found(List<Pattern> patterns, String line) {
    String code = line.length() > LONGEST_LINE ? "" : code(line);
    return patterns.stream()
        .flatMap(pattern -> pattern.matcher(code).results())
        .map(name -> name.group(1));
  }

  /** The function in whose body or parameters an edit begins. */
  public static Optional<String> functionAround(Delta edit) {
    return edit.around().lines().flatMap(line -> functionAt(line).stream()).findFirst();
  }

  /** How many more brackets and conditionals of the preprocessor the lines open than they close. */
  public static int depthOf(List<String> lines) {
    int depth = 0;
    for (String line : lines) {
      String code =
          code(line.length() > LONGEST_LINE ? line : LITERAL.matcher(line).replaceAll(""));
      depth += CharMatcher.anyOf("([{").countIn(code) - CharMatcher.anyOf(")]}").countIn(code);
      depth += code.matches("\\s*#\\s*if.*") ? 1 : code.matches("\\s*#\\s*endif.*") ? -1 : 0;
    }
    return depth;
  }

  public static int indent(String line) {
    return line.length() - line.stripLeading().length();
  }

  /**
   * A profile's name of a function as its source has it: without its module, its type, its generics
   * or its closure.
   */
  public static String shortName(String function) {
    String name =
        function.replaceAll(
            "\\[\\.\\.\\.\\]|(\\.func\\d+|\\.\\d+)+$|::\\{+closure.*|\\.<(lambda|\\w+comp|genexpr)>|\\.<locals>",
            "");
    for (int open = 0, at = name.length() - 1; name.endsWith(">") && at > 0; at--) {
      open += name.charAt(at) == '>' ? 1 : name.charAt(at) == '<' ? -1 : 0;
      if (open == 0) {
        name = name.substring(0, at).replaceFirst("::$", "");
        break;
      }
    }
    return name.replaceFirst(".*[:.]", "");
  }
}
