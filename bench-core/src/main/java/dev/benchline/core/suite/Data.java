package dev.benchline.core.suite;

import dev.benchline.core.value.Value;
import dev.benchline.core.value.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a dataset's input or expected output comes from. Paths are as written in the block. */
public sealed interface Data {
  record Literal(List<Value> values) implements Data {}

  record InFile(String path) implements Data {}

  record Generated(List<Item> items) implements Data {}

  record Scripted(Script script) implements Data {}

  record ScriptFile(String path) implements Data {}

  /** An expression that the server of a Python file evaluates among the file's own names. */
  record Python(String expression) implements Data {}

  /** {@code auto output}: whatever the reference build gives. */
  record Reference() implements Data {}

  /** One argument of a {@code random input}: a type to fill, or a constant. */
  record Item(ValueType type, @Nullable Value constant) {
    @Override
    public String toString() {
      return constant == null ? type.toString() : constant.toString();
    }
  }
}
