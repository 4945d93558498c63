package dev.benchline.core.tool.futhark;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.MemorySpaces;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads every generation of the file that {@code futhark bench --json} writes. */
public final class FutharkResults implements Format<List<Run>> {
  public static final String NAME = "futhark";
  private static final int MAX_OUTPUT_CHARS = 16 << 10;

  @Inject
  public FutharkResults() {}

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(2, "datasets");
  }

  @Override
  public List<Run> read(InputFile file) {
    Reading reading = new Reading(file);
    // Streamed, for the line numbers, and because a tree would drop all but one of equal keys.
    try (JsonParser parser = Json.MAPPER.createParser(file.text())) {
      reading.programs(parser);
    } catch (IOException e) {
      throw Json.error(file.path(), e);
    }
    return List.of(reading.run.build());
  }

  private static final class Reading {
    private final Path path;
    private final Run.Builder run;
    private final Set<Series> seen = new HashSet<>();
    private final Multiset<List<String>> timesNamed = HashMultiset.create();

    Reading(InputFile file) {
      this.path = file.path();
      this.run = Run.importedFrom(file, NAME);
    }

    void programs(JsonParser parser) throws IOException {
      enterObject(parser, "the file");
      for (String program; (program = parser.nextFieldName()) != null; ) {
        enterObject(parser, program);
        for (String key; (key = parser.nextFieldName()) != null; ) {
          if (key.equals("datasets")) {
            datasets(parser, program.replaceFirst("^(\\./)+", ""));
          } else {
            parser.nextToken();
            parser.skipChildren();
          }
        }
      }
      if (parser.nextToken() != null) {
        throw new BenchlineException(
            at(parser) + ": more follows the results; give each run its own file");
      }
    }

    private void datasets(JsonParser parser, String benchmark) throws IOException {
      enterObject(parser, "\"datasets\" of " + benchmark);
      for (String dataset; (dataset = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        String where = at(parser) + ": " + benchmark + ", dataset " + dataset;
        JsonNode result = Json.MAPPER.readTree(parser);
        Series series = distinct(benchmark, dataset);
        if (result.isTextual()) {
          fail(series, result.textValue());
        } else {
          result(series, new JsonFields(result, where));
        }
      }
    }

    /** Two test blocks can give the same name; they are told apart as {@code run} does. */
    private Series distinct(String benchmark, String dataset) {
      Series series;
      do {
        int times = timesNamed.add(List.of(benchmark, dataset), 1) + 1;
        series =
            ImportedRun.series(
                benchmark, dataset + (times == 1 ? "" : " (" + times + ")"), Series.TIME);
      } while (!seen.add(series));
      return series;
    }

    private void result(Series series, JsonFields result) {
      String output = result.text("stderr", "");
      if (!result.has("runtimes")) {
        fail(series, output.isEmpty() ? "the file gives no run times and no reason" : output);
        return;
      }
      double[] nanos =
          Arrays.stream(result.numbers("runtimes")).map(micros -> micros * 1000).toArray();
      if (nanos.length == 0) {
        throw result.error("\"runtimes\" is empty; a result needs at least one sample");
      } else if (Doubles.min(nanos) < 0 || Double.isInfinite(Doubles.max(nanos))) {
        throw result.error("\"runtimes\" holds a number that cannot be a time");
      }
      Map<String, String> details = new HashMap<>();
      if (!output.isEmpty()) {
        details.put(
            Measurement.OUTPUT, output.substring(Math.max(0, output.length() - MAX_OUTPUT_CHARS)));
      }
      if (result.has("profiling")) {
        Attachment profile = Attachment.of(result.object("profiling").node().toString());
        run.attach(profile);
        details.put(Measurement.PROFILE, profile.hash());
      }
      add(series, Unit.NANOSECONDS, new Outcome.Measured(Samples.of(nanos)), details);
      if (result.has("bytes")) {
        JsonFields bytes = result.object("bytes");
        for (String space : bytes.keys()) {
          Outcome peak = new Outcome.Measured(Samples.of(bytes.number(space)));
          add(series.withMetric(MemorySpaces.metric(space)), Unit.BYTES, peak, Map.of());
        }
      }
    }

    private void fail(Series series, String message) {
      add(
          series,
          Unit.NANOSECONDS,
          new Outcome.Failed(Outcome.Cause.ERROR, message.strip()),
          Map.of());
    }

    private void add(Series series, Unit unit, Outcome outcome, Map<String, String> details) {
      run.add(new Measurement(series, "", unit, outcome, details));
    }

    private void enterObject(JsonParser parser, String what) throws IOException {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new BenchlineException(at(parser) + ": " + what + " must be a JSON object");
      }
    }

    private String at(JsonParser parser) {
      return path + ":" + parser.currentTokenLocation().getLineNr();
    }
  }
}
