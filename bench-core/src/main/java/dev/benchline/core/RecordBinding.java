package dev.benchline.core;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.google.common.base.Joiner;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Primitives;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Jackson's settings for the records in Benchline's own files. A missing list or map is empty and a
 * missing flag is false; anything else that is missing is an error.
 */
final class RecordBinding {
  private static final JsonSetter.Value EMPTY_IF_ABSENT =
      JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL);

  static final JsonMapper MAPPER =
      JsonMapper.builder()
          .disable(
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .withConfigOverride(List.class, lists -> lists.setSetterInfo(EMPTY_IF_ABSENT))
          .withConfigOverride(Map.class, maps -> maps.setSetterInfo(EMPTY_IF_ABSENT))
          .withConfigOverride(boolean.class, flags -> flags.setSetterInfo(EMPTY_IF_ABSENT))
          .withCoercionConfig(
              LogicalType.Textual,
              texts ->
                  Stream.of(
                          CoercionInputShape.Integer,
                          CoercionInputShape.Float,
                          CoercionInputShape.Boolean)
                      .forEach(shape -> texts.setCoercion(shape, CoercionAction.Fail)))
          .build();

  private static final ImmutableMap<Class<?>, String> KINDS =
      ImmutableMap.of(
          String.class, "text",
          Integer.class, "a whole number",
          Long.class, "a whole number",
          Double.class, "a number",
          Number.class, "a number",
          Boolean.class, "true or false",
          ArrayList.class, "a list");

  private RecordBinding() {}

  /** Names the field, and says what is wrong with it. */
  static String describe(JsonMappingException e) {
    String field =
        e.getPath().stream()
            .map(
                step ->
                    step.getFieldName() == null
                        ? "[" + step.getIndex() + "]"
                        : "." + step.getFieldName())
            .collect(joining())
            .replaceFirst("^\\.", "");
    if (e instanceof InvalidNullException absent) {
      return '"'
          + (field.isEmpty() ? absent.getPropertyName().getSimpleName() : field)
          + "\" is missing";
    } else if (e instanceof MismatchedInputException wrong) {
      Class<?> wanted = requireNonNullElse(wrong.getTargetType(), Object.class);
      return '"'
          + field
          + "\" must be "
          + (wanted.isEnum()
              ? "one of " + Joiner.on(", ").join(wanted.getEnumConstants())
              : KINDS.getOrDefault(Primitives.wrap(wanted), "an object"));
    }
    return (field.isEmpty() ? "" : field + ": ") + Throwables.getRootCause(e).getMessage();
  }
}
