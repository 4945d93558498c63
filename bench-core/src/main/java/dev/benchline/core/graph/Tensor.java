package dev.benchline.core.graph;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.benchline.core.Internal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value that ops read and write.
 *
 * @param type of its elements; empty if not known
 * @param shape has -1 for a size that is not known; null if even its rank is not
 * @param origin identifies it in another build, if no op computes it: a parameter's number, say
 */
public record Tensor(String id, String type, @Nullable List<Long> shape, String origin) {
  public Tensor {
    shape = shape == null ? null : List.copyOf(shape);
  }

  public static Tensor of(String id, String type, long... shape) {
    return new Tensor(id, type, Longs.asList(shape), id);
  }

  /** A value of which only the id is known. */
  public static Tensor named(String id) {
    return new Tensor(id, "", null, id);
  }

  /** Reads sizes such as {@code 8}, {@code ?} and {@code n}. */
  @Internal
  public static List<Long> shapeOf(Iterable<String> sizes) {
    return Streams.stream(sizes)
        .map(
            size ->
                Objects.requireNonNullElse(
                    Longs.tryParse(size.strip().replaceFirst("^<=|i64$", "")), -1L))
        .toList();
  }

  /** As {@code [8x16]}; empty if not known. */
  public String dimensions() {
    return shape == null
        ? ""
        : shape.stream()
            .map(size -> size < 0 ? "?" : size.toString())
            .collect(joining("x", "[", "]"));
  }
}
