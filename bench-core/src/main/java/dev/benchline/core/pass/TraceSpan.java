package dev.benchline.core.pass;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A complete event of a Chrome trace, and its place among those of its thread. */
@Internal
public final class TraceSpan {
  private static final ImmutableList<String> ARGUMENTS =
      ImmutableList.of("detail", "count", "module");

  public final String name;
  public final long nanos;
  public long selfNanos;
  public @Nullable TraceSpan parent;

  private final String thread;
  private final long start;
  private final Map<String, String> arguments;

  private TraceSpan(JsonNode event, double micros) {
    name = event.path("name").asText().intern();
    thread = (event.path("pid").asText() + "/" + event.path("tid").asText()).intern();
    start = Math.round(event.path("ts").asDouble() * 1e3);
    nanos = Math.round(micros * 1e3);
    selfNanos = nanos;
    arguments =
        Maps.toMap(
            Iterables.filter(ARGUMENTS, event.path("args")::has),
            key -> event.path("args").path(key).asText());
  }

  public String argument(String key) {
    return arguments.getOrDefault(key, "");
  }

  /** The spans of a trace, each parent before its children. */
  public static List<TraceSpan> read(InputFile file) {
    List<TraceSpan> spans = new ArrayList<>();
    Map<String, Deque<JsonNode>> begun = new HashMap<>();
    try (JsonParser parser =
        new FilteringParserDelegate(
            Json.MAPPER.createParser(file.text()),
            new JsonPointerBasedFilter("/traceEvents"),
            TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
            false)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.START_OBJECT) {
        JsonNode event = Json.MAPPER.readTree(parser);
        Deque<JsonNode> open =
            begun.computeIfAbsent(event.path("tid").asText(), unused -> new ArrayDeque<>());
        switch (event.path("ph").asText()) {
          case "X" -> spans.add(new TraceSpan(event, event.path("dur").asDouble()));
          // From version 19 on, clang writes each header as a pair of these.
          case "b" -> open.push(event);
          case "e" ->
              Optional.ofNullable(open.poll())
                  .ifPresent(
                      first ->
                          spans.add(
                              new TraceSpan(
                                  first,
                                  Math.max(
                                      0,
                                      event.path("ts").asDouble() - first.path("ts").asDouble()))));
          default -> {}
        }
      }
    } catch (IOException e) {
      throw Json.error(file.path(), e);
    }
    // A span is written when it ends, so of two that coincide the later is the parent.
    Collections.reverse(spans);
    spans.sort(
        Comparator.<TraceSpan, String>comparing(span -> span.thread)
            .thenComparingLong(span -> span.start)
            .thenComparingLong(span -> -span.nanos));
    nest(spans);
    return spans;
  }

  private static void nest(List<TraceSpan> sorted) {
    TraceSpan open = null;
    for (TraceSpan span : sorted) {
      while (open != null && !open.holds(span)) {
        open = open.parent;
      }
      span.parent = open;
      // A header can begin inside a declaration and outlast it.
      long from = span.start;
      for (TraceSpan outer = open;
          outer != null && from < span.start + span.nanos;
          outer = outer.parent) {
        long to = Math.max(from, Math.min(span.start + span.nanos, outer.start + outer.nanos));
        outer.selfNanos -= to - from;
        from = to;
      }
      open = span;
    }
  }

  private boolean holds(TraceSpan later) {
    return thread.equals(later.thread) && later.start < start + nanos;
  }
}
