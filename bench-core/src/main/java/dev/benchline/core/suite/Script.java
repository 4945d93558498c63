package dev.benchline.core.suite;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.value.StringLiterals;
import dev.benchline.core.value.Value;
import java.util.List;
import java.util.stream.Stream;

/** A FutharkScript expression. {@code toString} prints it as Futhark does in dataset names. */
public sealed interface Script {
  /** The expressions directly inside this one. */
  default List<Script> parts() {
    return List.of();
  }

  /** Every string literal in the expression, and so every file that it can load. */
  default Stream<String> strings() {
    return this instanceof Text text
        ? Stream.of(text.value())
        : parts().stream().flatMap(Script::strings);
  }

  record Constant(Value value) implements Script {
    @Override
    public String toString() {
      return value.toString().replace('\n', ' ');
    }
  }

  record Text(String value) implements Script {
    @Override
    public String toString() {
      return StringLiterals.print(value);
    }
  }

  /** A variable, or a call of an entry point or of a built-in whose name starts with {@code $}. */
  record Call(String name, List<Script> parts) implements Script {
    @Override
    public String toString() {
      return name + parts.stream().map(part -> " " + asAtom(part)).collect(joining());
    }
  }

  record Tuple(List<Script> parts) implements Script {
    @Override
    public String toString() {
      return commaSeparated("(", parts, ")");
    }
  }

  record Fields(ImmutableMap<String, Script> fields) implements Script {
    @Override
    public List<Script> parts() {
      return fields.values().asList();
    }

    @Override
    public String toString() {
      return fields.entrySet().stream()
          .map(field -> field.getKey() + "=" + field.getValue())
          .collect(joining(", ", "{", "}"));
    }
  }

  record Projection(Script from, String field) implements Script {
    @Override
    public List<Script> parts() {
      return List.of(from);
    }

    @Override
    public String toString() {
      return asAtom(from) + "." + field;
    }
  }

  record Index(String array, List<Script> parts) implements Script {
    @Override
    public String toString() {
      return array + commaSeparated("[", parts, "]");
    }
  }

  record Let(List<String> names, Script bound, Script body) implements Script {
    @Override
    public List<Script> parts() {
      return List.of(bound, body);
    }

    @Override
    public String toString() {
      String pattern = names.size() == 1 ? names.get(0) : commaSeparated("(", names, ")");
      return "let " + pattern + " = " + bound + " in " + body;
    }
  }

  private static String asAtom(Script script) {
    boolean compound =
        script instanceof Let || (script instanceof Call && !script.parts().isEmpty());
    return compound ? "(" + script + ")" : script.toString();
  }

  private static String commaSeparated(String open, List<?> items, String close) {
    return items.stream().map(Object::toString).collect(joining(", ", open, close));
  }
}
