package dev.benchline.report.site;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.benchline.core.Json;
import dev.benchline.core.store.AtomicFiles;
import java.io.IOException;
import java.util.function.IntToDoubleFunction;

/** JSON inside a script that hands it to the page, under the file's name. */
record DataFile(String name) {
  /** Only ASCII is written, so that no host's idea of the charset matters. */
  private static final ObjectWriter WRITER =
      Json.MAPPER
          .writer()
          .with(JsonWriteFeature.ESCAPE_NON_ASCII)
          .with(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

  /** Writes the fields of one object. */
  interface Fields {
    void writeTo(JsonGenerator json) throws IOException;
  }

  String path() {
    return "data/" + name + ".js";
  }

  AtomicFiles.Content holding(Fields fields) {
    return out -> {
      try (JsonGenerator json = WRITER.createGenerator(out)) {
        json.writeRaw("receive(\"" + name + "\", ");
        json.writeStartObject();
        fields.writeTo(json);
        json.writeEndObject();
        json.writeRaw(");\n");
      }
    };
  }

  /** As {@link Json#number}, without making a node of each. */
  static void number(JsonGenerator json, double value) throws IOException {
    if (!Double.isFinite(value)) {
      json.writeNull();
    } else if (value == (double) (long) value) {
      json.writeNumber((long) value);
    } else {
      json.writeNumber(value);
    }
  }

  /** A field with a list of {@code count} numbers. */
  static void numbers(JsonGenerator json, String field, int count, IntToDoubleFunction value)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (int i = 0; i < count; i++) {
      number(json, value.applyAsDouble(i));
    }
    json.writeEndArray();
  }
}
