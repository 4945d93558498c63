package dev.benchline.runner.server;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.MemorySpaces;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.RunJson;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.core.tool.nvidia.TracedLaunches;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Build;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The answer to {@code report}.
 *
 * @param figures the peak memory since the last {@code clear}, and any figures of the server's own
 * @param json the whole report with its events; empty before Futhark 0.25.6, which printed text
 * @param warnings why the events are not all that was asked for
 * @param singleThreaded whether it has run on one thread and started no process; empty if it does
 *     not say
 * @param modules the files of the side's own code that it has loaded, from the side's top folder
 * @param commands those that it takes besides the protocol's own
 * @param launches those of the latest call, if it was traced
 */
public record ServerReport(
    List<Build.Figure> figures,
    Optional<String> json,
    List<String> warnings,
    Optional<Boolean> singleThreaded,
    List<String> modules,
    List<String> commands,
    List<KernelLaunch> launches,
    Compiled compiled) {
  /**
   * What only the server knows of its code and arguments. A text is empty, and a number 0, if it
   * does not say.
   *
   * @param fingerprint of the code that the latest call ran
   * @param input a hash of the arguments' shapes
   * @param tolerance the least, scaled, that its floats allow
   * @param flops the operations of one call
   * @param bytes what one call reads and writes
   * @param notes to show beside the timing
   */
  public record Compiled(
      String fingerprint,
      String input,
      double tolerance,
      double flops,
      double bytes,
      List<String> notes) {
    public static final Compiled UNKNOWN = new Compiled("", "", 0, 0, 0, List.of());

    /** For a timing. */
    public Map<String, String> work() {
      return Maps.transformValues(
          Maps.filterValues(
              Map.of(Measurement.FLOPS, flops, Measurement.BYTES, bytes),
              amount -> amount > 0 && Double.isFinite(amount)),
          amount -> Json.number(amount).toString());
    }
  }

  private static final Pattern TEXT_PEAK =
      Pattern.compile("Peak memory usage for (.*): (\\d{1,18}) bytes\\.");

  static ServerReport parse(List<String> lines) throws BenchmarkFailure {
    List<Build.Figure> figures = new ArrayList<>();
    int start = Iterables.indexOf(lines, line -> line.startsWith("{"));
    if (start < 0) {
      TEXT_PEAK
          .matcher(String.join("\n", lines))
          .results()
          .forEach(peak -> figures.add(peak(peak.group(1), Double.parseDouble(peak.group(2)))));
      return new ServerReport(
          figures,
          Optional.empty(),
          List.of(),
          Optional.empty(),
          List.of(),
          List.of(),
          List.of(),
          Compiled.UNKNOWN);
    }
    String json = String.join("\n", lines.subList(start, lines.size()));
    JsonNode facts = withoutEvents(json);
    facts
        .path("memory")
        .forEachEntry((space, bytes) -> figures.add(peak(space, bytes.doubleValue())));
    facts
        .path("figures")
        .forEachEntry(
            (metric, figure) ->
                figures.add(own(metric, new JsonFields(figure, "the server's figure " + metric))));
    return new ServerReport(
        figures,
        Optional.of(json),
        texts(facts.path("warnings")),
        Optional.ofNullable(facts.get("singleThreaded")).map(JsonNode::asBoolean),
        texts(facts.path("modules")),
        texts(facts.path("commands")),
        TracedLaunches.of(facts.path("trace")),
        new Compiled(
            facts.path("fingerprint").asText(""),
            facts.path("input").asText(""),
            Math.max(0, facts.path("tolerance").asDouble()),
            facts.at("/work/flops").asDouble(),
            facts.at("/work/bytes").asDouble(),
            texts(facts.path("notes"))));
  }

  /** The events can take a gigabyte. */
  private static JsonNode withoutEvents(String json) throws BenchmarkFailure {
    ObjectNode facts = Json.MAPPER.createObjectNode();
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (key.equals("events")) {
          parser.skipChildren();
        } else {
          facts.set(key, parser.readValueAsTree());
        }
      }
    } catch (IOException e) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, "the server's report is not valid JSON");
    }
    return facts;
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static Build.Figure peak(String space, double bytes) {
    return new Build.Figure(MemorySpaces.metric(space), Unit.BYTES, bytes);
  }

  private static Build.Figure own(String metric, JsonFields figure) {
    if (metric.equals(Series.TIME)) {
      throw figure.error("that name is the main timing's");
    }
    return new Build.Figure(metric, RunJson.unit(figure), figure.number("value"));
  }
}
