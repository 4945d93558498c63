package dev.benchline.core.result;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The layout of a run file. What a release wrote, every later release must read. */
@Internal
public final class RunJson {
  public static final String FORMAT_KEY = "benchlineRun";
  private static final int VERSION = 1;
  private static final String STRAY = "programsWithStrayDatasets";

  private RunJson() {}

  public static ObjectNode write(Run run) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.put(FORMAT_KEY, VERSION);
    json.put("id", run.id()).put("tool", run.tool()).put("started", run.started().toString());
    json.put("interrupted", run.interrupted());
    json.set("revision", Json.of(run.revision()));
    json.set("machine", Json.of(run.machine()));
    json.putArray("toolchains").addAll(Lists.transform(run.toolchains(), Json::of));
    run.settings().forEach(json.putObject("settings")::put);
    ArrayNode measurements = json.putArray("measurements");
    run.measurements().forEach(measurement -> write(measurement, measurements.addObject()));
    ObjectNode attachments = json.putObject("attachments");
    run.attachments().forEach(attachment -> attachments.put(attachment.hash(), base64(attachment)));
    run.warnings().forEach(json.putArray("warnings")::add);
    run.programsWithStrayDatasets().forEach(json.putArray(STRAY)::add);
    return json;
  }

  /**
   * Reads a file only as far as its measurements, which a run of a large suite has megabytes of.
   */
  public static Run readHeader(InputFile file) {
    ObjectNode header = Json.MAPPER.createObjectNode();
    try (JsonParser parser = Json.MAPPER.createParser(file.text())) {
      parser.nextToken();
      for (String key; (key = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        if (!key.equals("measurements")) {
          header.set(key, Json.MAPPER.readTree(parser));
        } else if (header.has("started") && header.has("toolchains")) {
          break;
        } else {
          parser.skipChildren();
        }
      }
    } catch (IOException e) {
      throw Json.error(file.path(), e);
    }
    return read(new JsonFields(header, file.path().toString()));
  }

  @CanIgnoreReturnValue
  public static Run read(JsonFields json) {
    json.requireVersion(FORMAT_KEY, VERSION);

    try {
      return Run.builder(json.text("id"), json.text("tool"), json.instant("started"))
          .interrupted(json.flag("interrupted", false))
          .revision(json.object("revision").as(Revision.class))
          .machine(json.object("machine").as(Machine.class))
          .toolchains(Lists.transform(json.objects("toolchains"), used -> used.as(Toolchain.class)))
          .settings(json.textMap("settings"))
          .measurements(measurements(json))
          .attachments(
              json.textMap("attachments").entrySet().stream().map(RunJson::attachment).toList())
          .warnings(json.texts("warnings"))
          .programsWithStrayDatasets(
              json.has(STRAY)
                  ? json.texts(STRAY)
                  : RunMigration.programsWithStrayDatasets(json.texts("warnings")))
          .build();
    } catch (IllegalArgumentException e) {
      throw json.error(String.valueOf(e.getMessage()));
    }
  }

  public static void write(Series series, ObjectNode json) {
    json.setAll(Json.of(series));
  }

  public static void write(Measurement measurement, ObjectNode json) {
    write(measurement.series(), json);
    json.put("machine", measurement.machine());
    json.put("unit", measurement.unit().name());
    json.put("lowerIsBetter", measurement.unit().lowerIsBetter());
    json.put("exact", measurement.unit().isExact());
    json.put("status", measurement.outcome().status());
    json.set("median", Json.number(measurement.median().orElse(Double.NaN)));
    measurement.perSecond(Measurement.FLOPS).ifPresent(rate -> json.put("flopsPerSecond", rate));
    measurement.perSecond(Measurement.BYTES).ifPresent(rate -> json.put("bytesPerSecond", rate));
    json.set(
        "samples", Json.numbers(measurement.samples().map(Samples::toArray).orElse(new double[0])));
    if (measurement.outcome() instanceof Outcome.Measured measured) {

      measured.samples().processStarts().forEach(json.putArray("processStarts")::add);
    } else if (measurement.outcome() instanceof Outcome.Summarised summary) {
      summary.statistics().forEach(json.putObject("summary")::put);
    } else if (measurement.outcome() instanceof Outcome.Failed failed) {
      json.put("cause", failed.cause().toString()).put("message", failed.message());
    } else if (measurement.outcome() instanceof Outcome.Skipped skipped) {
      json.put("message", skipped.message());
    }
    measurement.details().forEach(json.putObject("details")::put);
  }

  private static List<Measurement> measurements(JsonFields run) {
    Map<Series, Measurement> measurements = new LinkedHashMap<>();
    for (JsonFields json : run.objects("measurements")) {
      Measurement measurement = measurement(json);
      if (measurements.put(measurement.series(), measurement) != null) {
        throw json.error("an earlier measurement has the same series; remove one of the two");
      }
    }
    return List.copyOf(measurements.values());
  }

  public static Measurement measurement(JsonFields json) {

    return new Measurement(
        json.as(Series.class),
        json.text("machine"),
        unit(json),
        outcome(json),
        RunMigration.details(json.textMap("details")));
  }

  public static Unit unit(JsonFields json) {
    Unit usual = new Unit(json.text("unit"), json.flag("lowerIsBetter", true));
    return new Unit(usual.name(), usual.lowerIsBetter(), json.flag("exact", usual.isExact()));
  }

  private static Outcome outcome(JsonFields json) {
    return switch (json.text("status")) {
      case "ok" ->
          json.has("summary")
              ? new Outcome.Summarised(
                  json.number("median"),
                  Maps.toMap(json.object("summary").keys(), json.object("summary")::number))
              : new Outcome.Measured(samples(json));
      case "failed" ->
          new Outcome.Failed(Outcome.Cause.named(json.text("cause", "")), json.text("message", ""));
      case "skipped" -> new Outcome.Skipped(json.text("message", ""));
      default -> throw json.error("\"status\" must be ok, failed or skipped");
    };
  }

  private static Samples samples(JsonFields json) {
    double[] values = json.numbers("samples");
    if (values.length == 0) {
      throw json.error("\"samples\" is empty; a result needs at least one sample");
    }
    return Samples.of(
        values, Arrays.stream(json.numbers("processStarts")).mapToObj(at -> (int) at).toList());
  }

  private static String base64(Attachment attachment) {
    return Base64.getEncoder().encodeToString(attachment.gzip());
  }

  private static Attachment attachment(Map.Entry<String, String> entry) {
    return Attachment.packed(entry.getKey(), Base64.getDecoder().decode(entry.getValue()));
  }
}
