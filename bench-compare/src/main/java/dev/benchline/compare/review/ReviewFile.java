package dev.benchline.compare.review;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.io.ByteStreams;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.explain.ExplanationJson;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.SavedComparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Speedups;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.RunJson;
import dev.benchline.core.result.Series;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A review on its way from the job that measured to the job that posts. It has statistics in place
 * of samples. What a release wrote, every later one must read.
 */
public final class ReviewFile {
  private static final String FORMAT_KEY = "benchlineReview";
  private static final int VERSION = 1;
  private static final int MAX_MEBIBYTES = 128;
  private static final int MAX_VARIANTS = 100;

  private ReviewFile() {}

  /** Leaves the stream open. */
  public static void write(Review review, OutputStream out) throws IOException {
    Json.MAPPER.writeValue(out, json(review));
    out.write('\n');
  }

  @Internal
  public static ObjectNode json(Review review) {
    PullRequest pullRequest = review.pullRequest();
    ObjectNode json = Json.MAPPER.createObjectNode().put(FORMAT_KEY, VERSION);
    json.setAll(Json.of(review.topic()));
    json.put("pullRequest", pullRequest.number()).put("commit", pullRequest.commit());
    json.put("mergeCommit", pullRequest.mergeCommit()).put("baseBranch", pullRequest.baseBranch());
    review.bases().forEach(json.putArray("bases")::add);
    json.setAll(
        SavedComparisons.write(
            brief(review.comparisons()),
            (row, rowJson) ->
                Optional.ofNullable(review.explanations().get(row.series()))
                    .ifPresent(explanation -> ExplanationJson.write(explanation, rowJson))));
    review.speedups().ifPresent(speedups -> writeSpeedups(speedups, json.putObject("variants")));
    return json;
  }

  /** Trusts nothing in the file beyond its layout. */
  public static Review read(Path path) {
    InputFile file = new InputFile(path);
    requireModestSize(file);
    if (!file.hasJsonKey(1, FORMAT_KEY)) {
      throw new BenchlineException(path + ": not a file that \"benchline comment --save\" wrote");
    }
    JsonFields json = file.json();
    json.requireVersion(FORMAT_KEY, VERSION);
    if (json.integer("pullRequest") < 0) {
      throw json.error("\"pullRequest\" must not be negative");
    }
    try {
      Map<Series, Explanation> explanations = new HashMap<>();
      Comparisons comparisons =
          SavedComparisons.read(
              json,
              (row, rowJson) ->
                  ExplanationJson.read(rowJson)
                      .ifPresent(explanation -> explanations.put(row.series(), explanation)));
      return new Review(
          json.as(Topic.class),
          new PullRequest(
              json.integer("pullRequest"),
              json.text("commit"),
              json.text("mergeCommit", ""),
              json.text("baseBranch", "")),
          json.texts("bases"),
          comparisons,
          json.has("variants")
              ? Optional.of(readSpeedups(json.object("variants")))
              : Optional.empty(),
          explanations);
    } catch (IllegalArgumentException e) {
      throw json.error(String.valueOf(e.getMessage()));
    }
  }

  private static void requireModestSize(InputFile file) {
    long limit = (long) MAX_MEBIBYTES << 20;
    try (InputStream in = file.open()) {
      if (ByteStreams.exhaust(ByteStreams.limit(in, limit + 1)) > limit) {
        throw new BenchlineException(
            file.path()
                + ": more than "
                + MAX_MEBIBYTES
                + " MiB; split the suite into several comments");
      }
    } catch (IOException e) {
      throw BenchlineException.about(file.path(), e);
    }
  }

  private static void writeSpeedups(Speedups speedups, ObjectNode json) {
    speedups.builds().forEach(json.putArray("names")::add);
    ArrayNode rows = json.putArray("rows");
    for (Speedups.Row row : speedups.rows()) {
      ObjectNode one = rows.addObject();
      RunJson.write(row.series(), one);
      ObjectNode timings = one.putObject("timings");
      row.timings()
          .forEach((build, timing) -> RunJson.write(brief(timing), timings.putObject(build)));
    }
  }

  private static Speedups readSpeedups(JsonFields json) {
    List<String> names = json.texts("names");
    if (names.isEmpty() || names.size() > MAX_VARIANTS) {
      throw json.error("there must be 1 to " + MAX_VARIANTS + " variants");
    }
    return new Speedups(
        names,
        json.objects("rows").stream()
            .map(
                row -> {
                  JsonFields timings = row.object("timings");
                  return new Speedups.Row(
                      row.as(Series.class),
                      Maps.toMap(
                          timings.keys(), build -> RunJson.measurement(timings.object(build))));
                })
            .toList());
  }

  private static Comparisons brief(Comparisons all) {
    List<Comparison> rows =
        all.rows().stream()
            .map(
                row ->
                    new Comparison(
                        row.base() == null ? null : brief(row.base()),
                        row.head() == null ? null : brief(row.head()),
                        row.verdict(),
                        row.confirmed(),
                        row.change(),
                        row.rule(),
                        row.caveats(),
                        row.facts()))
            .toList();
    return new Comparisons(
        brief(all.base()), brief(all.head()), rows, all.incomplete(), all.warnings());
  }

  private static Side brief(Side side) {
    return new Side(
        side.label(),
        side.run().toBuilder().measurements(List.of()).attachments(List.of()).build());
  }

  private static Measurement brief(Measurement measurement) {
    Outcome outcome =
        measurement
            .samples()
            .<Outcome>map(
                samples -> new Outcome.Summarised(samples.median(), Spread.of(measurement)))
            .orElse(measurement.outcome());
    return new Measurement(
        measurement.series(), measurement.machine(), measurement.unit(), outcome, Map.of());
  }
}
