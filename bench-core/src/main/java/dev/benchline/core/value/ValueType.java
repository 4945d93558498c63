package dev.benchline.core.value;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** An element type with a shape. A scalar has an empty shape. */
public record ValueType(ElementType element, List<Long> shape) {
  /** The binary format keeps the rank in one byte. */
  public static final int MAX_RANK = 255;

  public ValueType {
    shape = List.copyOf(shape);
  }

  public static ValueType scalar(ElementType element) {
    return new ValueType(element, List.of());
  }

  /** The number of elements, or {@link Long#MAX_VALUE} if that overflows. */
  public long count() {
    return shape.stream().reduce(1L, LongMath::saturatedMultiply);
  }

  /** The size of all elements, or {@link Long#MAX_VALUE} if that overflows. */
  public long bytes() {
    return LongMath.saturatedMultiply(count(), element.bytes());
  }

  /** The type as a server names it, such as {@code [][]f32}. */
  public String withoutSizes() {
    return "[]".repeat(shape.size()) + element;
  }

  /** The coordinates of the element at a row-major position. */
  public List<Long> indexOf(long position) {
    Deque<Long> index = new ArrayDeque<>();
    long rest = position;
    for (long size : Lists.reverse(shape)) {
      index.addFirst(rest % size);
      rest /= size;
    }
    return List.copyOf(index);
  }

  @Override
  public String toString() {
    return shape.stream().map(size -> "[" + size + "]").collect(joining()) + element;
  }
}
