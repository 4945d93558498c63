package dev.benchline.report.export;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.MemorySpaces;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;

/**
 * Writes a run as {@code futhark bench --json} would, for {@code futhark benchcmp} and {@code
 * futhark profile}.
 */
@Internal
public final class FutharkBenchFile {
  private FutharkBenchFile() {}

  /**
   * Writes a run of one variant. The stream is left open.
   *
   * @param keys each benchmark's key in the file; one with no results gets an empty entry
   */
  public static void write(Run run, Map<String, String> keys, OutputStream out) throws IOException {
    ObjectNode json = Json.MAPPER.createObjectNode();
    keys.values().forEach(key -> json.putObject(key).putObject("datasets"));
    Map<String, Attachment> attachments = Maps.uniqueIndex(run.attachments(), Attachment::hash);
    for (Measurement measurement : run.measurements()) {
      Series series = measurement.series();
      boolean isMemory = series.metric().startsWith(Series.MEMORY);
      if (!series.isTime() && !isMemory) {
        continue;
      }
      ObjectNode datasets =
          json.withObjectProperty(keys.getOrDefault(series.benchmark(), series.benchmark()))
              .withObjectProperty("datasets");
      measurement.failure().ifPresent(failure -> datasets.put(series.dataset(), failure.message()));
      Samples samples = measurement.samples().orElse(null);
      if (samples != null) {
        ObjectNode result = datasets.withObjectProperty(series.dataset());
        ObjectNode bytes = result.withObjectProperty("bytes");
        if (isMemory) {
          bytes.put(MemorySpaces.space(series.metric()), (long) samples.median());
        } else {
          ArrayNode runtimes = result.putArray("runtimes");
          Arrays.stream(samples.toArray()).forEach(nanos -> runtimes.add((long) (nanos / 1000)));
          addProfile(result, measurement, attachments);
        }
      }
    }
    Json.MAPPER.writeValue(out, json);
  }

  private static void addProfile(
      ObjectNode result, Measurement timing, Map<String, Attachment> attachments)
      throws IOException {
    Attachment profile = timing.detail(Measurement.PROFILE).map(attachments::get).orElse(null);
    if (profile != null) {
      result.put("stderr", timing.detail(Measurement.OUTPUT).orElse(""));
      try (InputStream in = profile.open()) {
        result.set("profiling", Json.MAPPER.readTree(in));
      }
    }
  }
}
