package dev.benchline.core.result;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The layout of a run file. What a release wrote, every later release must read. */
@Internal
public final class RunJson {
  public static final String FORMAT_KEY = "benchlineRun";
  private static final int VERSION = 1;

  /** The measurements come after all that {@link #readHeader} needs. Attachments are in base64. */
  private record Layout(
      int benchlineRun,
      String id,
      String tool,
      String started,
      boolean interrupted,
      Revision revision,
      Machine machine,
      List<Toolchain> toolchains,
      Map<String, String> settings,
      List<MeasurementJson> measurements,
      Map<String, String> attachments,
      List<String> warnings,
      @JsonOptional @Nullable List<String> programsWithStrayDatasets) {}

  private RunJson() {}

  public static ObjectNode write(Run run) {
    return Json.of(
        new Layout(
            VERSION,
            run.id(),
            run.tool(),
            run.started().toString(),
            run.interrupted(),
            run.revision(),
            run.machine(),
            run.toolchains(),
            run.settings(),
            Lists.transform(run.measurements(), MeasurementJson::of),
            run.attachments().stream().collect(toImmutableMap(Attachment::hash, RunJson::base64)),
            run.warnings(),
            List.copyOf(run.programsWithStrayDatasets())));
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

    Layout file = json.as(Layout.class);
    requireDistinctSeries(file.measurements, json);
    try {
      return new Run(
          file.id,
          file.tool,
          json.instant("started"),
          file.interrupted,
          file.revision,
          file.machine,
          file.toolchains,
          file.settings,
          Lists.transform(file.measurements, MeasurementJson::measurement),
          file.attachments.entrySet().stream().map(RunJson::attachment).collect(toImmutableSet()),
          file.warnings,
          Set.copyOf(
              requireNonNullElseGet(
                  file.programsWithStrayDatasets,
                  () -> RunMigration.programsWithStrayDatasets(file.warnings))));
    } catch (IllegalArgumentException e) {
      throw json.error(String.valueOf(e.getMessage()));
    }
  }

  public static void write(Series series, ObjectNode json) {
    json.setAll(Json.of(series));
  }

  public static void write(Measurement measurement, ObjectNode json) {
    json.setAll(Json.of(MeasurementJson.of(measurement)));
  }

  private static void requireDistinctSeries(List<MeasurementJson> measurements, JsonFields run) {
    Set<Series> seen = new HashSet<>();
    for (MeasurementJson one : measurements) {
      if (!seen.add(one.series())) {
        throw run.error(
            "measurements["
                + seen.size()
                + "]: an earlier measurement has the same series; remove one of the two");
      }
    }
  }

  public static Unit unit(JsonFields json) {
    Unit usual = new Unit(json.text("unit"), json.flag("lowerIsBetter", true));
    return new Unit(usual.name(), usual.lowerIsBetter(), json.flag("exact", usual.isExact()));
  }

  private static String base64(Attachment attachment) {
    return Base64.getEncoder().encodeToString(attachment.gzip());
  }

  private static Attachment attachment(Map.Entry<String, String> entry) {
    return Attachment.packed(entry.getKey(), Base64.getDecoder().decode(entry.getValue()));
  }
}
