package dev.benchline.compare.review;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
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
import dev.benchline.core.MayBeAbsent;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.JsonOptional;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.MeasurementJson;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A review on its way from the job that measured to the job that posts. It has statistics in place
 * of samples. What a release wrote, every later one must read.
 */
public final class ReviewFile {
  private static final String FORMAT_KEY = "benchlineReview";
  private static final int VERSION = 1;
  private static final int MAX_MEBIBYTES = 128;
  private static final int MAX_VARIANTS = 100;

  /** The fields that a review adds to its comparisons. */
  private record Fields(
      int benchlineReview,
      String title,
      String key,
      int pullRequest,
      String commit,
      @MayBeAbsent String mergeCommit,
      @MayBeAbsent String baseBranch,
      List<String> bases,
      @JsonOptional @Nullable Variants variants) {
    Fields {
      checkArgument(pullRequest >= 0, "\"pullRequest\" must not be negative");
    }
  }

  private record Variants(List<String> names, List<VariantRow> rows) {
    static Variants of(Speedups speedups) {
      return new Variants(
          speedups.builds(),
          Lists.transform(
              speedups.rows(),
              row ->
                  new VariantRow(
                      row.series(),
                      Maps.transformValues(
                          row.timings(), timing -> MeasurementJson.of(brief(timing))))));
    }

    Speedups speedups() {
      checkArgument(
          !names.isEmpty() && names.size() <= MAX_VARIANTS,
          "there must be 1 to %s variants",
          MAX_VARIANTS);
      return new Speedups(
          names,
          rows.stream()
              .map(
                  row ->
                      new Speedups.Row(
                          row.series,
                          ImmutableMap.copyOf(
                              Maps.transformValues(row.timings, MeasurementJson::measurement))))
              .toList());
    }
  }

  private record VariantRow(@JsonUnwrapped Series series, Map<String, MeasurementJson> timings) {}

  private ReviewFile() {}

  /** Leaves the stream open. */
  public static void write(Review review, OutputStream out) throws IOException {
    Json.MAPPER.writeValue(out, json(review));
    out.write('\n');
  }

  @Internal
  public static ObjectNode json(Review review) {
    PullRequest pullRequest = review.pullRequest();
    ObjectNode json =
        Json.of(
            new Fields(
                VERSION,
                review.topic().title(),
                review.topic().key(),
                pullRequest.number(),
                pullRequest.commit(),
                pullRequest.mergeCommit(),
                pullRequest.baseBranch(),
                review.bases(),
                review.speedups().map(Variants::of).orElse(null)));
    return json.setAll(
        SavedComparisons.write(
            brief(review.comparisons()),
            (row, rowJson) ->
                Optional.ofNullable(review.explanations().get(row.series()))
                    .ifPresent(explanation -> ExplanationJson.write(explanation, rowJson))));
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
    Fields fields = json.as(Fields.class);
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
          new PullRequest(fields.pullRequest, fields.commit, fields.mergeCommit, fields.baseBranch),
          fields.bases,
          comparisons,
          Optional.ofNullable(fields.variants).map(Variants::speedups),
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
