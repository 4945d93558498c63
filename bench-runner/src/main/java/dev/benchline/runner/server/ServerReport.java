package dev.benchline.runner.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.benchline.core.Json;
import dev.benchline.core.result.MemorySpaces;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The answer to {@code report}.
 *
 * @param peakBytes by metric, since the last {@code clear}
 * @param json the whole report with its events; empty before Futhark 0.25.6, which printed text
 */
public record ServerReport(Map<String, Long> peakBytes, Optional<String> json) {
  private static final Pattern TEXT_PEAK =
      Pattern.compile("Peak memory usage for (.*): (\\d{1,18}) bytes\\.");

  static ServerReport parse(List<String> lines) throws BenchmarkFailure {
    Map<String, Long> peaks = new TreeMap<>();
    int start = Iterables.indexOf(lines, line -> line.startsWith("{"));
    if (start < 0) {
      TEXT_PEAK
          .matcher(String.join("\n", lines))
          .results()
          .forEach(
              peak -> peaks.put(MemorySpaces.metric(peak.group(1)), Long.valueOf(peak.group(2))));
      return new ServerReport(peaks, Optional.empty());
    }
    String json = String.join("\n", lines.subList(start, lines.size()));
    try {
      JsonNode memory = Json.MAPPER.reader().at("/memory").readTree(json);
      memory.forEachEntry(
          (space, bytes) -> peaks.put(MemorySpaces.metric(space), bytes.longValue()));
    } catch (IOException e) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, "the server's report is not valid JSON");
    }
    return new ServerReport(peaks, Optional.of(json));
  }
}
