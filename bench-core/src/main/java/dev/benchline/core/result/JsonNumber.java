package dev.benchline.core.result;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks a {@code double} of a record that is null in JSON where it does not exist, and NaN here.
 */
@Internal
@JacksonAnnotationsInside
@JsonSetter(nulls = Nulls.SET)
@JsonSerialize(converter = JsonNumber.Writer.class)
@JsonDeserialize(using = JsonNumber.Reader.class)
@Retention(RetentionPolicy.RUNTIME)
public @interface JsonNumber {
  /** Writes a whole number without a fraction. */
  final class Writer extends StdConverter<Double, JsonNode> {
    @Override
    public JsonNode convert(Double value) {
      return Json.number(value);
    }
  }

  /** Refuses NaN and the infinities, which the parser lets through for the sake of other tools. */
  final class Reader extends JsonDeserializer<Double> {
    @Override
    public Double deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      checkArgument(
          parser.currentToken().isNumeric() && Double.isFinite(parser.getDoubleValue()),
          "must be a number");
      return parser.getDoubleValue();
    }

    @Override
    public Double getNullValue(DeserializationContext context) {
      return Double.NaN;
    }
  }
}
