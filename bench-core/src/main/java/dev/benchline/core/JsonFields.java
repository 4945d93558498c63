package dev.benchline.core;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A JSON object whose fields are checked as they are taken. Jackson's own accessors turn a missing
 * or mistyped number into 0, which would be read as a result.
 *
 * @param where names the object in errors
 */
@Internal
public record JsonFields(JsonNode node, String where) {
  public JsonFields {
    if (!node.isObject()) {
      throw new BenchlineException(where + ": expected a JSON object");
    }
  }

  /** This object as a record. Fields that the record lacks are passed over. */
  public <T extends Record> T as(Class<T> type) {
    try {
      return RecordBinding.MAPPER.treeToValue(node, type);
    } catch (JsonMappingException e) {
      throw error(RecordBinding.describe(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean has(String key) {
    return node.hasNonNull(key);
  }

  public String text(String key) {
    return field(key, JsonNode::isTextual, "text").textValue();
  }

  public String text(String key, String otherwise) {
    return has(key) ? text(key) : otherwise;
  }

  public boolean flag(String key, boolean otherwise) {
    return has(key) ? field(key, JsonNode::isBoolean, "true or false").booleanValue() : otherwise;
  }

  public double number(String key) {
    return field(key, JsonFields::isFinite, "a number").doubleValue();
  }

  /** A measured figure, which may be written as text and need not be finite. */
  public double figure(String key) {
    JsonNode field =
        field(
            key,
            value -> value.isNumber() || Doubles.tryParse(value.asText().strip()) != null,
            "a number");
    return field.isNumber() ? field.doubleValue() : Double.parseDouble(field.asText());
  }

  public int integer(String key) {
    return field(key, JsonNode::isInt, "a whole number").intValue();
  }

  /**
   * Refuses one of Benchline's own files if its version, under {@code key}, is past the {@code
   * newest} known.
   */
  public void requireVersion(String key, int newest) {
    if (integer(key) > newest) {
      throw error("written by a newer Benchline; upgrade to read it");
    }
  }

  public Instant instant(String key) {
    try {
      return Instant.parse(text(key));
    } catch (DateTimeParseException e) {
      throw error('"' + key + "\" must be a time such as 2026-01-31T12:00:00Z");
    }
  }

  public JsonFields object(String key) {
    return new JsonFields(field(key, JsonNode::isObject, "an object"), where + ", " + key);
  }

  public List<String> keys() {
    return ImmutableList.copyOf(node.fieldNames());
  }

  /** An absent list is empty, here and in the methods below. */
  public double[] numbers(String key) {
    return list(key, JsonFields::isFinite, "numbers").mapToDouble(JsonNode::doubleValue).toArray();
  }

  public List<String> texts(String key) {
    return list(key, JsonNode::isTextual, "texts").map(JsonNode::textValue).toList();
  }

  public List<JsonFields> objects(String key) {
    List<JsonNode> items = list(key, JsonNode::isObject, "objects").toList();
    return IntStream.range(0, items.size())
        .mapToObj(i -> new JsonFields(items.get(i), where + ", " + key + "[" + i + "]"))
        .toList();
  }

  public Map<String, String> textMap(String key) {
    return has(key) ? Maps.toMap(object(key).keys(), object(key)::text) : Map.of();
  }

  public BenchlineException error(String problem) {
    return new BenchlineException(where + ": " + problem);
  }

  private Stream<JsonNode> list(String key, Predicate<JsonNode> wanted, String kind) {
    if (!has(key)) {
      return Stream.empty();
    }
    return field(
            key, list -> list.isArray() && list.valueStream().allMatch(wanted), "a list of " + kind)
        .valueStream();
  }

  private JsonNode field(String key, Predicate<JsonNode> wanted, String kind) {
    JsonNode field = node.path(key);
    if (!wanted.test(field)) {
      throw error('"' + key + (field.isMissingNode() ? "\" is missing" : "\" must be " + kind));
    }
    return field;
  }

  private static boolean isFinite(JsonNode node) {
    return node.isNumber() && Double.isFinite(node.doubleValue());
  }
}
