package dev.benchline.report;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.core.Internal;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Writes records as JSON. A whole number has no fraction, and one that is absent or not finite is
 * null.
 */
@Internal
public final class ReportJson {
  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .addModule(
              new SimpleModule()
                  .addSerializer(double.class, asNumber(Double::doubleValue))
                  .addSerializer(OptionalDouble.class, asNumber(value -> value.orElse(Double.NaN)))
                  .addSerializer(
                      OptionalInt.class,
                      asNumber(value -> value.isPresent() ? value.getAsInt() : Double.NaN))
                  .addSerializer(
                      OptionalLong.class,
                      asNumber(
                          value -> value.isPresent() ? (double) value.getAsLong() : Double.NaN)))
          .build();

  private ReportJson() {}

  public static ObjectNode of(Record value) {
    return MAPPER.valueToTree(value);
  }

  /** Data whose table has a column for each component of {@code row}. */
  public static Report.Data data(Record json, String records, Class<? extends Record> row) {
    return new Report.Data(of(json), records, fields(row));
  }

  public static List<String> fields(Class<? extends Record> type) {
    return Stream.of(type.getRecordComponents()).map(RecordComponent::getName).toList();
  }

  public static void writeNumber(JsonGenerator json, double value) throws IOException {
    if (!Double.isFinite(value)) {
      json.writeNull();
    } else if (value == (double) (long) value) {
      json.writeNumber((long) value);
    } else {
      json.writeNumber(value);
    }
  }

  private static <T> JsonSerializer<T> asNumber(ToDoubleFunction<T> number) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator json, SerializerProvider unused)
          throws IOException {
        writeNumber(json, number.applyAsDouble(value));
      }
    };
  }
}
