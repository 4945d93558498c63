package dev.benchline.report.site;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Multimaps;
import dev.benchline.compare.change.SuiteTrend;
import dev.benchline.compare.history.Trend;
import dev.benchline.core.Json;
import dev.benchline.core.result.Series;

/** The suite's trend: a line for each machine, backend, variant and metric. */
final class SuiteData {
  private record Line(String machine, String backend, String variant, String metric) {
    static Line of(Trend trend) {
      Series series = trend.key().series();
      return new Line(trend.key().machine(), series.backend(), series.variant(), series.metric());
    }
  }

  private SuiteData() {}

  /** Writes a file for each line, and gives their list, largest first. */
  static ArrayNode write(SiteContent content, SiteFolder folder) {
    ArrayNode list = Json.MAPPER.createArrayNode();
    Multimaps.asMap(Multimaps.index(content.trends(), Line::of)).entrySet().stream()
        .sorted(comparingInt(line -> -line.getValue().stream().mapToInt(Trend::size).sum()))
        .forEach(
            line -> {
              DataFile file = new DataFile("suite/" + list.size());
              double[] levels = SuiteTrend.of(line.getValue(), content.stops().size());
              folder.write(
                  file.path(),
                  file.holding(
                      json ->
                          DataFile.numbers(
                              json,
                              "levels",
                              levels.length,
                              stop -> Math.rint(levels[stop] * 1e4) / 1e4)));
              list.add(
                  Json.MAPPER
                      .<ObjectNode>valueToTree(line.getKey())
                      .put("count", line.getValue().size())
                      .put("file", file.name()));
            });
    return list;
  }
}
