package dev.benchline.core.suite;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.value.Cursor;
import dev.benchline.core.value.StringLiterals;
import dev.benchline.core.value.TextValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Reads FutharkScript. */
public final class ScriptParser {
  private static final int MAX_DEPTH = 200;

  private final Cursor in;
  private int depth;

  private ScriptParser(Cursor in) {
    this.in = in;
  }

  /** Reads a file that holds one expression. */
  public static Script read(Path file) {
    Cursor in = Cursor.of(file.toString(), SourceText.read(file), 1);
    in.skipSpace();
    Script script = parse(in);
    if (in.peek() != Cursor.END) {
      throw in.expected("the end of the script");
    }
    return script;
  }

  static Script parse(Cursor in) {
    return new ScriptParser(in).expression();
  }

  private Script expression() {
    int outside = depth;
    descend();
    Script script = in.takeWord("let") ? let() : atName() ? application() : atom();
    depth = outside;
    return script;
  }

  private Script let() {
    List<String> names = in.takeToken("(") ? listUntil(")", this::name) : List.of(name());
    in.expect("=");
    Script bound = expression();
    if (!in.takeWord("in") && !in.atWord("let")) {
      throw in.expected("\"in\"");
    }
    return new Script.Let(names, bound, expression());
  }

  private Script application() {
    String name = bareName();
    if (in.takeToken("[")) {
      return new Script.Index(name, listUntil("]", this::expression));
    }
    in.skipSpace();
    List<Script> arguments = new ArrayList<>();
    while (in.at("(") || in.at("{") || TextValues.comesNext(in) || atName()) {
      arguments.add(atom());
    }
    return projections(new Script.Call(name, List.copyOf(arguments)));
  }

  private Script atom() {
    Script atom;
    if (in.takeToken("(")) {
      List<Script> parts = listUntil(")", this::expression);
      atom = parts.size() == 1 ? parts.get(0) : new Script.Tuple(parts);
    } else if (in.takeToken("{")) {
      atom = fields();
    } else if (in.at("\"")) {
      atom = new Script.Text(StringLiterals.parse(in));
    } else if (TextValues.comesNext(in)) {
      atom = new Script.Constant(TextValues.parse(in));
    } else if (atName()) {
      atom = new Script.Call(name(), List.of());
    } else {
      throw in.expected("an expression");
    }
    return projections(atom);
  }

  private Script fields() {
    Map<String, Script> fields = new LinkedHashMap<>();
    for (Map.Entry<String, Script> field : listUntil("}", this::field)) {
      if (fields.put(field.getKey(), field.getValue()) != null) {
        throw in.error("the record has two fields named " + field.getKey());
      }
    }
    return new Script.Fields(ImmutableMap.copyOf(fields));
  }

  private Map.Entry<String, Script> field() {
    String name = name();
    in.expect("=");
    return Map.entry(name, expression());
  }

  private Script projections(Script from) {
    int outside = depth;
    Script script = from;
    while (in.takeToken(".")) {
      descend();
      String field = Cursor.isDigit(in.peek()) ? in.takeWhile(Cursor::isDigit) : bareName();
      in.skipSpace();
      script = new Script.Projection(script, field);
    }
    depth = outside;
    return script;
  }

  private <T> List<T> listUntil(String close, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    while (!in.takeToken(close)) {
      items.add(item.get());
      if (!in.takeToken(",") && !in.at(close)) {
        throw in.expected("\",\" or \"" + close + '"');
      }
    }
    return List.copyOf(items);
  }

  private boolean atName() {
    return (in.at("$") || Cursor.isLetter(in.peek()))
        && !in.atWord("let")
        && !in.atWord("in")
        && !TextValues.comesNext(in);
  }

  private String name() {
    String name = bareName();
    in.skipSpace();
    return name;
  }

  private String bareName() {
    if (!atName()) {
      throw in.expected("a name");
    }
    return (in.take("$") ? "$" : "")
        + in.takeWhile(c -> Cursor.isLetter(c) || Cursor.isDigit(c) || c == '_' || c == '\'');
  }

  private void descend() {
    if (++depth > MAX_DEPTH) {
      throw in.error("a script nests at most " + MAX_DEPTH + " deep");
    }
  }
}
