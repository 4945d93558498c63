package dev.benchline.report.site;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.report.ReportJson;
import java.io.IOException;
import java.util.function.IntToDoubleFunction;

/** JSON inside a script that hands it to the page, under the file's name. */
record DataFile(String name) {
  /** Only ASCII is written, so that no host's idea of the charset matters. */
  private static final ObjectWriter WRITER =
      ReportJson.MAPPER
          .copy()
          .disable(
              SerializationFeature.FLUSH_AFTER_WRITE_VALUE,
              SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .writer()
          .with(JsonWriteFeature.ESCAPE_NON_ASCII)
          .with(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .without(StreamWriteFeature.AUTO_CLOSE_TARGET);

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

  /** A field with a list of {@code count} numbers. */
  static void numbers(JsonGenerator json, String field, int count, IntToDoubleFunction value)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (int i = 0; i < count; i++) {
      ReportJson.writeNumber(json, value.applyAsDouble(i));
    }
    json.writeEndArray();
  }
}
