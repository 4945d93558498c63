package dev.benchline.core.value;

import com.google.common.primitives.Ints;

/** Quoted strings with Haskell's escapes, as in test blocks, scripts and values. */
public final class StringLiterals {
  private static final String ESCAPES = "abfnrtv\\\"'";
  private static final String ESCAPED = "\007\b\f\n\r\t\013\\\"'";

  private StringLiterals() {}

  public static String parse(Cursor in) {
    if (!in.take("\"")) {
      throw in.expected("a quoted string");
    }
    StringBuilder text = new StringBuilder();
    while (true) {
      text.append(in.takeWhile(c -> c != '"' && c != '\\'));
      if (in.takeToken("\"")) {
        return text.toString();
      } else if (!in.take("\\")) {
        throw in.expected("a closing quote");
      } else if (!in.take("&")) {
        text.appendCodePoint(escape(in));
      }
    }
  }

  private static int escape(Cursor in) {
    if (ESCAPES.indexOf(in.peek()) >= 0) {
      return ESCAPED.charAt(ESCAPES.indexOf(in.next()));
    }
    int radix = in.take("x") ? 16 : in.take("o") ? 8 : 10;
    Integer code = Ints.tryParse(in.takeWhile(c -> Character.digit(c, radix) >= 0), radix);
    if (code == null || !Character.isValidCodePoint(code)) {
      throw in.error("unknown escape in a string; write \\\\ for a backslash");
    }
    return code;
  }

  /** The string as Haskell's {@code show} writes it. */
  public static String print(String text) {
    StringBuilder out = new StringBuilder("\"");
    boolean afterNumber = false;
    for (int c : text.codePoints().toArray()) {
      boolean named = c != '\'' && ESCAPED.indexOf(c) >= 0;
      boolean numbered = !named && (c < ' ' || c > '~');
      if (named) {
        out.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
      } else if (numbered) {
        out.append('\\').append(c);
      } else {
        out.append(afterNumber && Cursor.isDigit(c) ? "\\&" : "").append((char) c);
      }
      afterNumber = numbered;
    }
    return out.append('"').toString();
  }
}
