package dev.benchline.core.value;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value held in memory, such as a literal of a test block. */
public final class Value {
  private final ValueType type;
  private final ByteBuffer elements;

  Value(ValueType type, byte[] elements) {
    checkArgument(type.bytes() == elements.length);
    this.type = type;
    this.elements = ByteBuffer.wrap(elements).order(LITTLE_ENDIAN);
  }

  public static Value ofString(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new Value(new ValueType(ElementType.U8, List.of((long) bytes.length)), bytes);
  }

  public ValueType type() {
    return type;
  }

  public long element(int position) {
    return type.element().get(elements, position);
  }

  public Optional<String> asString() {
    return type.withoutSizes().equals("[]u8")
        ? Optional.of(new String(elements.array(), UTF_8))
        : Optional.empty();
  }

  /** Signed integers converted to another signed or float type, as FutharkScript does. */
  public Optional<Value> coerceTo(ElementType target) {
    if (!type.element().isSigned() || !(target.isSigned() || target.isFloat())) {
      return Optional.empty();
    }
    ValueType coerced = new ValueType(target, type.shape());
    ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(coerced.bytes())).order(LITTLE_ENDIAN);
    for (int i = 0; out.hasRemaining(); i++) {
      target.put(out, target.isFloat() ? target.floatBits((double) element(i)) : element(i));
    }
    return Optional.of(new Value(coerced, out.array()));
  }

  public void writeBinary(OutputStream out) throws IOException {
    out.write(BinaryValues.header(type));
    out.write(elements.array());
  }

  /** The value as Futhark prints it, rows on separate lines. */
  @Override
  public String toString() {
    return print(Integer.MAX_VALUE);
  }

  /** The start of {@link #toString}: at least {@code length} characters, if there are so many. */
  public String print(int length) {
    if (type.count() == 0) {
      return "empty(" + type + ")";
    }
    StringBuilder text = new StringBuilder();
    print(text, length, 0, 0);
    return text.toString();
  }

  private void print(StringBuilder text, int length, int depth, int row) {
    List<Long> shape = type.shape();
    if (depth == shape.size()) {
      text.append(type.element().print(element(row)));
      return;
    }
    int size = Math.toIntExact(shape.get(depth));
    text.append('[');
    for (int i = 0; i < size && text.length() < length; i++) {
      if (i > 0) {
        text.append(depth == shape.size() - 1 ? ", " : ",\n");
      }
      print(text, length, depth + 1, row * size + i);
    }
    text.append(']');
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Value value
        && type.equals(value.type)
        && elements.equals(value.elements);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type, elements);
  }
}
