package dev.benchline.jmh;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Writes JSON for Benchline, with no library that could clash with the project's. */
final class Answer {
  private static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out));

  private Answer() {}

  static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      if (keysAndValues[i + 1] != null) {
        object.put((String) keysAndValues[i], keysAndValues[i + 1]);
      }
    }
    return object;
  }

  /** The JVM itself may print too, so the line is marked. */
  static void print(Object value) {
    OUT.print("\nbenchline " + json(value) + "\n%%% OK\n");
  }

  private static String json(Object value) {
    if (value instanceof Map) {
      StringJoiner all = new StringJoiner(",", "{", "}");
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        all.add(json(entry.getKey()) + ":" + json(entry.getValue()));
      }
      return all.toString();
    } else if (value instanceof Collection) {
      StringJoiner all = new StringJoiner(",", "[", "]");
      for (Object item : (Collection<?>) value) {
        all.add(json(item));
      }
      return all.toString();
    } else if (value instanceof String) {
      StringBuilder text = new StringBuilder("\"");
      for (char c : ((String) value).toCharArray()) {
        boolean isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
        text.append(isPlain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
      }
      return text.append('"').toString();
    }
    return value.toString();
  }
}
