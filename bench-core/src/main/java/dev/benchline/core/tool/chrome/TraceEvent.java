package dev.benchline.core.tool.chrome;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.benchline.core.profile.Nanos;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.Span;
import java.io.IOException;

/** The fields of a Chrome trace's event that matter here. Those that it lacks are empty. */
final class TraceEvent {
  String phase = "";
  String category = "";
  String name = "";
  String process = "";
  String thread = "";
  long start = Nanos.UNKNOWN;
  long nanos = Nanos.UNKNOWN;
  long correlation = Span.UNCORRELATED;
  int step = Profile.NO_STEP;

  /** The name that a metadata event gives to its process or thread. */
  String givenName = "";

  String hloOperation = "";
  String hloModule = "";
  String shape = "";

  /** Reads the object at whose start the parser stands. */
  TraceEvent(JsonParser parser) throws IOException {
    for (String field; (field = parser.nextFieldName()) != null; parser.skipChildren()) {
      JsonToken value = parser.nextToken();
      switch (field) {
        case "ph" -> phase = parser.getValueAsString("");
        case "cat" -> category = parser.getValueAsString("");
        case "name" -> name = parser.getValueAsString("").strip();
        case "pid" -> process = parser.getValueAsString("");
        case "tid" -> thread = parser.getValueAsString("");
        case "ts" -> start = time(parser);
        case "dur" -> nanos = time(parser);
        case "args" -> {
          if (value == JsonToken.START_OBJECT) {
            readArguments(parser);
          }
        }
        default -> {}
      }
    }
  }

  private void readArguments(JsonParser parser) throws IOException {
    for (String field; (field = parser.nextFieldName()) != null; parser.skipChildren()) {
      parser.nextToken();
      switch (field) {
        case "correlation", "correlation_id" ->
            correlation =
                requireNonNullElse(Longs.tryParse(parser.getValueAsString("")), Span.UNCORRELATED);
        case "step_num" ->
            step = requireNonNullElse(Ints.tryParse(parser.getValueAsString("")), Profile.NO_STEP);
        case "name" -> givenName = parser.getValueAsString("");
        case "hlo_op" -> hloOperation = parser.getValueAsString("");
        case "hlo_module" -> hloModule = parser.getValueAsString("");
        case "Input Dims", "Input dims" -> shape = shape(parser);
        case "grid" -> shape = "grid " + shape(parser);
        default -> {}
      }
    }
  }

  private static long time(JsonParser parser) throws IOException {
    return parser.currentToken().isScalarValue()
        ? Nanos.ofMicros(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength())
        : Nanos.UNKNOWN;
  }

  /** In Ascend's spelling, with commas between sizes and semicolons between inputs. */
  private static String shape(JsonParser parser) throws IOException {
    if (!parser.isExpectedStartArrayToken()) {
      return CharMatcher.whitespace().removeFrom(parser.getValueAsString(""));
    }
    StringBuilder text = new StringBuilder();
    JsonToken previous = JsonToken.START_ARRAY;
    for (int depth = 1; depth > 0; previous = parser.currentToken()) {
      JsonToken token = parser.nextToken();
      if (!previous.isStructStart() && !token.isStructEnd()) {
        text.append(previous.isStructEnd() ? ';' : ',');
      }
      if (token.isScalarValue()) {
        text.append(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    }
    return text.toString();
  }
}
