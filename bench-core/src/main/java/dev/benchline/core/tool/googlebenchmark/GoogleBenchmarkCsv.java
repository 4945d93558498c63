package dev.benchline.core.tool.googlebenchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads Google Benchmark's CSV, as the rows that its JSON would have. */
public final class GoogleBenchmarkCsv implements Format<List<Run>> {
  public static final String NAME = "google-benchmark-csv";

  private static final ImmutableList<String> HEADER =
      ImmutableList.of("name", "iterations", "real_time", "time_unit");
  private static final ImmutableSet<String> WORDS =
      ImmutableSet.of("name", "time_unit", "label", "error_occurred", "error_message", "");
  private static final Pattern AGGREGATE = Pattern.compile("(.*)_(mean|median|stddev|cv|BigO|RMS)");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(nan|inf)");

  @Override
  public boolean recognises(InputFile file) {
    return CsvFile.find(file, columns -> columns.containsAll(HEADER)).isPresent();
  }

  @Override
  public List<Run> read(InputFile file) {
    CsvFile table = CsvFile.require(file, HEADER);
    Set<String> names = new HashSet<>();
    table.forEach(row -> names.add(row.text("name")));
    List<JsonFields> rows = new ArrayList<>();
    table.forEachButTotals(
        row -> rows.add(new JsonFields(json(row, table, names), row.position())));
    return GoogleBenchmarkResults.read(rows, new ImportedRun(file, NAME));
  }

  private static ObjectNode json(CsvFile.Row row, CsvFile table, Set<String> names) {
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("name", row.text("name"))
            .put("time_unit", row.text("time_unit"));
    String error = row.text("error_occurred");
    if (!error.isEmpty()) {
      return json.put(Boolean.parseBoolean(error) ? "error_occurred" : "skipped", true)
          .put("error_message", row.text("error_message"))
          .put("skip_message", row.text("error_message"));
    }
    // Nothing marks an aggregate here, and a benchmark may be named like one; but they come in
    // sets.
    Matcher name = AGGREGATE.matcher(row.text("name"));
    if (name.matches()
        && Stream.of(List.of("_mean", "_stddev"), List.of("_BigO", "_RMS"))
            .anyMatch(set -> set.stream().allMatch(end -> names.contains(name.group(1) + end)))) {
      json.put("run_name", name.group(1))
          .put("run_type", "aggregate")
          .put("aggregate_name", name.group(2));
      json.put("aggregate_unit", name.group(2).equals("cv") ? "percentage" : "time");
    }
    for (String title : table.titles()) {
      String column = title.toLowerCase(Locale.ROOT);
      if (!WORDS.contains(column) && !row.text(column).isEmpty()) {
        boolean isOwn =
            HEADER.contains(column) || column.equals("cpu_time") || column.endsWith("_per_second");
        json.put(
            isOwn ? column : title,
            NOT_FINITE.matcher(row.text(column)).matches() ? Double.NaN : row.number(column));
      }
    }
    return json;
  }
}
