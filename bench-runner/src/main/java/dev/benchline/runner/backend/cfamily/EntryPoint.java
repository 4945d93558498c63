package dev.benchline.runner.backend.cfamily;

import static java.util.Objects.requireNonNullElse;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.value.ElementType;
import dev.benchline.runner.BenchmarkFailure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a line {@code #pragma benchline entry [NAME =] CALL(ARGUMENT, ...) [-> TYPE] [global(...)
 * [local(...)]] [flops(...)] [bytes(...)]} declares.
 *
 * @param callee the text before the arguments, such as {@code scale<float><<<n, 256>>>}
 * @param parameters the return value first, if there is one, then the arguments that have a type
 */
public record EntryPoint(
    int line,
    String name,
    String callee,
    List<Argument> arguments,
    List<Parameter> parameters,
    List<String> global,
    List<String> local,
    String flops,
    String bytes) {
  private static final Pattern PRAGMA =
      Pattern.compile("\\s*#\\s*pragma\\s+benchline\\b(.*)", Pattern.DOTALL);
  private static final Pattern DECLARATION =
      Pattern.compile(
          "\\s++entry\\s++(?:(?<name>\\w+)\\s*+=\\s*+)?(?<call>.*?\\))\\s*+(?:->\\s*+(?<returns>\\w+)\\s*+)?"
              + "(?:global\\s*+\\((?<global>.*?)\\)\\s*+(?:local\\s*+\\((?<local>.*)\\)\\s*+)?)?;?\\s*+");
  private static final Pattern TYPED =
      Pattern.compile(
          "(?:(\\w+)\\s+)?([A-Za-z_]\\w*)\\s*:(?!:)\\s*((?:\\[[^\\]]*+\\]\\s*)*+)(\\w+)");
  private static final Pattern WORK =
      Pattern.compile("(\\s*+(?:->\\s*+\\w++)?)[\\s,]*+(flops|bytes)\\s*+\\((.+)\\)");
  private static final int MAX_RANK = 8;

  enum Role {
    IN,
    OUT,
    INOUT,
    TMP,
    RETURN;

    boolean isInput() {
      return this == IN || this == INOUT;
    }
  }

  /**
   * {@code sizes} are C expressions. In an input, a name that is new takes that dimension's size.
   */
  record Parameter(Role role, String name, List<String> sizes, ElementType element) {
    boolean isPassedByValue() {
      return role == Role.IN && sizes.isEmpty();
    }
  }

  /** A C expression; for a parameter, its name. */
  record Argument(String expression, @Nullable Parameter parameter) {}

  /** The declarations of a source file, of which there must be one at least. */
  public static List<EntryPoint> parseAll(String file, String text) throws BenchmarkFailure {
    List<String> lines = text.lines().toList();
    Map<String, EntryPoint> entries = new LinkedHashMap<>();
    int next = 0;
    while (next < lines.size()) {
      int number = next + 1;
      StringBuilder line = new StringBuilder(lines.get(next++).stripTrailing());
      while (!line.isEmpty() && line.charAt(line.length() - 1) == '\\' && next < lines.size()) {
        line.deleteCharAt(line.length() - 1).append(lines.get(next++).stripTrailing());
      }
      Matcher pragma = PRAGMA.matcher(line);
      try {
        EntryPoint entry =
            pragma.matches()
                ? parse(number, pragma.group(1).replaceAll("//.*|/\\*.*?\\*/", " "))
                : null;
        if (entry != null && entries.put(entry.name, entry) != null) {
          throw new BenchlineException("the entry point " + entry.name + " is declared twice");
        }
      } catch (BenchlineException e) {
        throw new BenchmarkFailure(
            Outcome.Cause.COMPILE, file + ":" + number + ": " + e.getMessage());
      }
    }
    if (entries.isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.COMPILE,
          file
              + ": no entry point; declare one, as in: #pragma benchline entry main = sum(n, xs: [n]f32) -> f32");
    }
    return List.copyOf(entries.values());
  }

  private static EntryPoint parse(int line, String whole) {
    Map<String, String> work = new HashMap<>();
    String text = withoutWork(whole, work);
    Matcher parts = DECLARATION.matcher(text);
    if (!parts.matches()) {
      throw new BenchlineException(
          "write it as in: #pragma benchline entry main = sum(n, xs: [n]f32) -> f32");
    }
    String call = parts.group("call");
    int open = openingOfLastGroup(call);
    String callee = call.substring(0, open).strip();
    List<Argument> arguments =
        split(call.substring(open + 1, call.length() - 1)).stream()
            .map(EntryPoint::argument)
            .toList();
    List<Parameter> parameters = new ArrayList<>();
    if (parts.group("returns") != null) {
      parameters.add(
          new Parameter(Role.RETURN, "bl_result", List.of(), element(parts.group("returns"))));
    }
    arguments.stream()
        .flatMap(argument -> Stream.ofNullable(argument.parameter))
        .forEach(parameters::add);
    String name = requireNonNullElse(parts.group("name"), callee.replaceFirst("<.*", "").strip());
    if (!name.matches("\\w+") || callee.isEmpty()) {
      throw new BenchlineException(
          "give the entry point a name and a function, as in: entry main = f(...)");
    }
    return new EntryPoint(
        line,
        name,
        callee,
        arguments,
        parameters,
        split(parts.group("global")),
        split(parts.group("local")),
        work.getOrDefault("flops", ""),
        work.getOrDefault("bytes", ""));
  }

  /** Takes out {@code flops(...)} and {@code bytes(...)}, wherever they stand after the call. */
  private static String withoutWork(String text, Map<String, String> work) {
    StringBuilder rest = new StringBuilder();
    int depth = 0;
    int start = 0;
    boolean isAfterCall = false;
    for (int i = 0; i < text.length(); i++) {
      depth += text.charAt(i) == '(' ? 1 : text.charAt(i) == ')' ? -1 : 0;
      if (text.charAt(i) == ')' && depth == 0) {
        Matcher clause = WORK.matcher(text).region(start, i + 1);
        if (isAfterCall && clause.matches()) {
          rest.append(clause.group(1));
          work.put(clause.group(2), clause.group(3));
        } else {
          rest.append(text, start, i + 1);
        }
        isAfterCall = true;
        start = i + 1;
      }
    }
    return rest.append(text, start, text.length()).toString();
  }

  private static Argument argument(String text) {
    Matcher typed = TYPED.matcher(text);
    if (!typed.matches()) {
      return new Argument(text, null);
    }
    String word = requireNonNullElse(typed.group(1), "in");
    if (!Set.of("in", "out", "inout", "tmp").contains(word)) {
      throw new BenchlineException("\"" + word + "\" is not one of in, out, inout and tmp");
    }
    List<String> sizes =
        Pattern.compile("\\[(.*?)\\]")
            .matcher(typed.group(3))
            .results()
            .map(size -> size.group(1).strip())
            .toList();
    Parameter parameter =
        new Parameter(
            Role.valueOf(word.toUpperCase(Locale.ROOT)),
            typed.group(2),
            sizes,
            element(typed.group(4)));
    if (sizes.size() > MAX_RANK) {
      throw new BenchlineException(parameter.name + " has more than " + MAX_RANK + " dimensions");
    } else if (!parameter.role.isInput() && sizes.contains("")) {
      throw new BenchlineException(
          parameter.name + " is no input, so each of its sizes must be given");
    }
    return new Argument(parameter.name, parameter);
  }

  private static ElementType element(String name) {
    return ElementType.named(name)
        .orElseThrow(
            () ->
                new BenchlineException(
                    "\""
                        + name
                        + "\" is not one of the types "
                        + Arrays.toString(ElementType.values())));
  }

  private static int openingOfLastGroup(String call) {
    int depth = 0;
    for (int i = call.length() - 1; i >= 0; i--) {
      depth += call.charAt(i) == ')' ? 1 : call.charAt(i) == '(' ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    throw new BenchlineException("the parentheses do not match");
  }

  /** Splits at the commas that are inside no brackets. */
  private static List<String> split(@Nullable String list) {
    if (list == null || list.isBlank()) {
      return List.of();
    }
    List<String> items = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i <= list.length(); i++) {
      char c = i < list.length() ? list.charAt(i) : ',';
      depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
      if (c == ',' && depth == 0) {
        items.add(list.substring(start, i).strip());
        start = i + 1;
      }
    }
    if (depth != 0 || items.contains("")) {
      throw new BenchlineException("an argument is empty, or its brackets do not match");
    }
    return items;
  }
}
