package dev.benchline.runner.backend.futhark;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a program the values of a sweep: as a constant of its file, or else as a tuning parameter.
 */
record FutharkParameters(Map<String, String> values) {
  private static Pattern constant(String name) {
    return Pattern.compile(
        "(?m)^((?:def|let)\\s+"
            + Pattern.quote(name)
            + "\\s*(?::[^=\\n]*)?=\\s*)(?:-?[\\d._]+([iuf]\\d+)?|\\w+)(?=\\s*(--.*)?$)");
  }

  /** A number keeps the type that the constant had. */
  String inSource(String text) {
    String result = text;
    for (Map.Entry<String, String> value : values.entrySet()) {
      result =
          constant(value.getKey())
              .matcher(result)
              .replaceFirst(
                  "$1"
                      + Matcher.quoteReplacement(value.getValue())
                      + (value.getValue().matches("-?[\\d.]+") ? "$2" : ""));
    }
    return result;
  }

  List<String> serverOptions(String text) {
    return values.entrySet().stream()
        .filter(value -> !constant(value.getKey()).matcher(text).find())
        .map(value -> "--param=" + value)
        .toList();
  }
}
