package dev.benchline.core.value;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads values written as text. Each method also takes the space that follows. */
public final class TextValues {
  private final Cursor in;
  private final OutputStream elements;
  private final ByteBuffer element = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
  private @Nullable ElementType context;

  private TextValues(Cursor in, OutputStream elements) {
    this.in = in;
    this.elements = elements;
  }

  /** True if a value, and not a name, comes next. */
  public static boolean comesNext(Cursor in) {
    return in.at("[") || in.at("\"") || in.at("empty(") || Scalar.comesNext(in);
  }

  public static Value parse(Cursor in) {
    ByteArrayOutputStream elements = new ByteArrayOutputStream();
    try {
      return new Value(parse(in, elements), elements.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads one value, writes its elements in binary, and returns its type. */
  static ValueType parse(Cursor in, OutputStream elements) throws IOException {
    return new TextValues(in, elements).value(0);
  }

  /** Reads a type with sizes, such as {@code [2][3]u16}. */
  public static ValueType parseType(Cursor in) {
    List<Long> shape = new ArrayList<>();
    while (in.takeToken("[")) {
      Long size = Longs.tryParse(in.takeWhile(c -> Cursor.isDigit(c) || c == '_').replace("_", ""));
      if (size == null) {
        throw in.expected("a size, as in [100]f32");
      }
      checkRank(in, shape.size());
      shape.add(size);
      in.skipSpace();
      in.expect("]");
    }
    for (ElementType element : ElementType.values()) {
      if (in.takeWord(element.toString())) {
        return new ValueType(element, shape);
      }
    }
    throw in.expected("one of the types " + Arrays.toString(ElementType.values()));
  }

  private ValueType value(int depth) throws IOException {
    if (in.takeToken("[")) {
      checkRank(in, depth);
      return array(depth);
    } else if (in.at("\"")) {
      byte[] bytes = StringLiterals.parse(in).getBytes(UTF_8);
      elements.write(bytes);
      return new ValueType(ElementType.U8, List.of((long) bytes.length));
    } else if (in.takeWord("empty")) {
      return emptyArray();
    }
    Scalar scalar = Scalar.parse(in, context);
    context = scalar.type();
    scalar.type().put(element.clear(), scalar.bits());
    elements.write(element.array(), 0, element.position());
    return ValueType.scalar(scalar.type());
  }

  private ValueType array(int depth) throws IOException {
    if (in.at("]")) {
      throw in.error("an empty array needs its type: write it as in empty([0]i32)");
    }
    ValueType row = value(depth + 1);
    long size = 1;
    while (in.takeToken(",") && !in.at("]")) {
      ValueType next = value(depth + 1);
      if (!next.equals(row)) {
        throw in.error("the array's elements differ in type or size: " + row + " and " + next);
      }
      size++;
    }
    if (!in.takeToken("]")) {
      throw in.expected("\",\" or \"]\"");
    }
    checkRank(in, row.shape().size());
    return new ValueType(
        row.element(), ImmutableList.<Long>builder().add(size).addAll(row.shape()).build());
  }

  private ValueType emptyArray() {
    in.expect("(");
    ValueType type = parseType(in);
    if (type.count() != 0) {
      throw in.error("an empty array needs a size of 0, which " + type + " lacks");
    }
    in.expect(")");
    return type;
  }

  private static void checkRank(Cursor in, int rankSoFar) {
    if (rankSoFar >= ValueType.MAX_RANK) {
      throw in.error("an array has at most " + ValueType.MAX_RANK + " dimensions");
    }
  }
}
