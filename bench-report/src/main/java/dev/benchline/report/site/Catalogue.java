package dev.benchline.report.site;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.history.Retired;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.core.Json;
import dev.benchline.core.result.RunJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** The lists that every page starts from: the series and the revisions. */
final class Catalogue {
  private final SiteContent content;
  private final List<Trend> series;
  private final StepSizes sizes;
  private final Set<SeriesKey> retired;
  private final Map<SeriesKey, Step> latestSteps;

  Catalogue(SiteContent content, StepSizes sizes) {
    this.sizes = sizes;
    retired = Retired.among(content.trends(), content.stops().size());
    this.content = content;
    series = content.trends().stream().sorted(comparingInt(trend -> trend.stop(0))).toList();
    latestSteps =
        content.changes().steps().stream()
            .collect(toMap(Step::key, step -> step, BinaryOperator.maxBy(comparingInt(Step::to))));
  }

  /** In the order of first appearance, which new runs do not disturb. */
  List<Trend> series() {
    return series;
  }

  void writeTo(JsonGenerator json) throws IOException {
    json.writeNumberField("stopsPerFile", SeriesData.STOPS_PER_FILE);
    json.writeObjectField("series", Lists.transform(series, this::describe));
    json.writeObjectField(
        "revisions", IntStream.range(0, content.stops().size()).mapToObj(this::revision).toList());
    json.writeObjectField("names", names());
  }

  private ObjectNode revision(int position) {
    Stop stop = content.stops().get(position);
    return Json.MAPPER
        .createObjectNode()
        .put("id", stop.revision())
        .put("name", stop.shortName())
        .put("date", content.date(position))
        .put("subject", content.subject(stop))
        .put("position", content.lineage().position(position));
  }

  /** The tags and branches, each with its commit. */
  private List<List<String>> names() {
    return content.lineage().names().entrySet().stream()
        .map(name -> List.of(name.getKey(), name.getValue()))
        .toList();
  }

  private ObjectNode describe(Trend trend) {
    SeriesKey key = trend.key();
    int last = trend.size() - 1;
    ObjectNode json = Json.MAPPER.createObjectNode().put("id", key.id());
    RunJson.write(key.series(), json);
    json.put("machine", key.machine())
        .put("unit", key.unit().name())
        .put("lowerIsBetter", key.unit().lowerIsBetter());
    json.put("first", trend.stop(0))
        .put("last", trend.stop(last))
        .set("latest", Json.number(trend.median(last)));
    if (retired.contains(key)) {
      json.put("retired", true);
    } else {
      trend.failure(last).ifPresent(message -> json.put("failing", true));
      Spark.ofLatest(trend).forEach(json.putArray("spark")::add);
    }
    Step step = latestSteps.get(key);
    if (step != null) {
      json.putObject("step")
          .put("from", step.from())
          .put("to", step.to())
          .put("drift", step.isDrift())
          .put("words", sizes.of(step).words())
          .put("worse", step.isWorse())
          .put("accepted", content.changes().note(step).isPresent())
          .set("ratio", Json.number(step.ratio()));
    }
    return json;
  }
}
