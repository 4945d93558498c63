package dev.benchline.runner.server;

import static java.util.stream.Collectors.joining;

import dev.benchline.core.value.StoredValue;
import dev.benchline.core.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a FutharkScript expression gives. */
sealed interface ScriptValue {
  /** Its type, for errors. */
  String type();

  record Constant(Value value) implements ScriptValue {
    @Override
    public String type() {
      return value.type().withoutSizes();
    }
  }

  /** An array that stays in its file until a call needs it. */
  record InFile(StoredValue value) implements ScriptValue {
    @Override
    public String type() {
      return value.type().withoutSizes();
    }
  }

  record InServer(Server.Variable variable) implements ScriptValue {
    @Override
    public String type() {
      return variable.type();
    }
  }

  /** A record, or a tuple, whose fields are named 0, 1 and so on. */
  record Compound(Map<String, ScriptValue> fields) implements ScriptValue {
    @Override
    public String type() {
      return isTuple()
          ? fields.values().stream().map(ScriptValue::type).collect(joining(", ", "(", ")"))
          : fields.entrySet().stream()
              .map(f -> f.getKey() + ": " + f.getValue().type())
              .collect(joining(", ", "{", "}"));
    }

    boolean isTuple() {
      return List.copyOf(fields.keySet()).equals(Server.positions(fields.size()));
    }
  }

  /** A tuple of the parts, or the part itself if there is just one. */
  static ScriptValue tuple(List<? extends ScriptValue> parts) {
    Map<String, ScriptValue> fields = new LinkedHashMap<>();
    parts.forEach(part -> fields.put(Integer.toString(fields.size()), part));
    return parts.size() == 1 ? parts.get(0) : new Compound(fields);
  }
}
