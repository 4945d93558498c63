package dev.benchline.core;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** The one configuration of Jackson, and its errors put into words. */
@Internal
public final class Json {
  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          // Google Benchmark writes a bare NaN.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private Json() {}

  /** A record as an object with a field for each component. {@link JsonFields#as} reads it back. */
  public static ObjectNode of(Record value) {
    return RecordBinding.MAPPER.valueToTree(value);
  }

  /** A number that is written without a fraction if it has none, and as null if not finite. */
  public static JsonNode number(double value) {
    if (!Double.isFinite(value)) {
      return JsonNodeFactory.instance.nullNode();
    }
    long whole = (long) value;
    return (double) whole == value
        ? JsonNodeFactory.instance.numberNode(whole)
        : JsonNodeFactory.instance.numberNode(value);
  }

  public static ArrayNode numbers(double[] values) {
    ArrayNode list = JsonNodeFactory.instance.arrayNode(values.length);
    Arrays.stream(values).forEach(value -> list.add(number(value)));
    return list;
  }

  public static BenchlineException error(Path file, IOException cause) {
    if (!(cause instanceof JacksonException bad)) {
      return BenchlineException.about(file, cause);
    }
    String problem = bad.getOriginalMessage().lines().findFirst().orElse("");
    if (problem.startsWith("Unexpected end-of-input")) {
      problem = "the file is cut short; was it still being written?";
    } else if (problem.startsWith("Unrecognized token") || problem.startsWith("Trailing token")) {
      problem =
          "other output is mixed in with the JSON; have the tool write a file of its own, as with --benchmark_out=FILE";
    }
    problem =
        problem.replaceFirst(
            "^Duplicate field ('.*') for `ObjectNode`.*",
            "$1 is there twice; give each entry its own name");
    JsonLocation at = bad.getLocation();
    String position = at == null ? "" : ":" + at.getLineNr() + ":" + at.getColumnNr();
    return new BenchlineException(file + position + ": " + problem, cause);
  }
}
