package dev.benchline.report.text;

import com.google.common.base.CharMatcher;
import dev.benchline.core.Internal;
import dev.benchline.report.Tone;

/** Text that is safe to print on a terminal. */
@Internal
public final class Terminal {
  private static final CharMatcher CONTROL =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\n\t"));

  private Terminal() {}

  /** Keeps line breaks, but no code that would move the cursor or change the colour. */
  public static String lines(String text) {
    return CONTROL.replaceFrom(text.replace("\r\n", "\n"), '\uFFFD');
  }

  static String oneLine(String text) {
    return CharMatcher.anyOf("\n\t").replaceFrom(lines(text), ' ');
  }

  static int width(String text) {
    return text.codePointCount(0, text.length());
  }

  static String coloured(String text, Tone tone) {
    String code =
        switch (tone) {
          case PLAIN -> "";
          case MUTED -> "2";
          case GOOD -> "32";
          case DOUBTFUL -> "33";
          case BAD -> "1;31";
        };
    return code.isEmpty() || text.isEmpty() ? text : "\033[" + code + "m" + text + "\033[0m";
  }
}
