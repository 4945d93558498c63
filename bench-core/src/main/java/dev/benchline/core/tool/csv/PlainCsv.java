package dev.benchline.core.tool.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a table with a row for each sample. With a commit or a date column, it is a history of many
 * runs.
 */
public final class PlainCsv implements Format<List<Run>> {
  public static final String NAME = "csv";

  private static final int MAX_PROBLEMS = 20;
  private static final ImmutableSet<String> COLUMNS =
      ImmutableSet.of(
          "benchmark",
          "name",
          "value",
          "unit",
          "commit",
          "dataset",
          "metric",
          "date",
          "backend",
          "variant",
          "");

  @Override
  public boolean recognises(InputFile file) {
    return table(file).isPresent();
  }

  private static Optional<CsvFile> table(InputFile file) {
    return CsvFile.find(
        file,
        columns ->
            columns.contains("value")
                && (columns.contains("benchmark") || columns.contains("name")));
  }

  @Override
  public List<Run> read(InputFile file) {
    CsvFile table =
        table(file).orElseGet(() -> CsvFile.require(file, List.of("benchmark", "value", "unit")));
    Reading reading = new Reading(table, file.path());
    List<String> problems = new ArrayList<>();
    table.forEach(
        row -> {
          try {
            // With a unit, "total" is a figure that someone measured, such as that of a whole
            // compile.
            if (!(table.columns().contains("unit")
                && row.text("unit").isEmpty()
                && row.isTotals())) {
              reading.take(row);
            }
          } catch (BenchlineException bad) {
            problems.add(bad.getMessage());
            if (problems.size() == MAX_PROBLEMS) {
              throw new BenchlineException(
                  String.join("\n", problems) + "\nthe rest of the file was not read");
            }
          }
        });
    if (!problems.isEmpty()) {
      throw new BenchlineException(String.join("\n", problems));
    }
    return reading.runs();
  }

  private record Sampled(
      Unit unit, Map<String, String> details, ImmutableDoubleArray.Builder values) {}

  /** The rows of one commit, or where there is none, of one date. */
  private static final class Sheet {
    private final Map<Series, Sampled> series = new LinkedHashMap<>();
    private String commit = "";
    private Instant date = Run.UNDATED;
  }

  private static final class Reading {
    private final CsvFile table;
    private final Path path;
    private final String nameColumn;
    private final Dates dates;
    private final ExtraColumns extra;
    private final Map<String, Sheet> sheets = new LinkedHashMap<>();
    private final Map<String, Scale> scales = new HashMap<>();
    private final Interner<Series> allSeries = Interners.newStrongInterner();

    Reading(CsvFile table, Path path) {
      this.table = table;
      this.path = path;
      this.nameColumn = table.columns().contains("benchmark") ? "benchmark" : "name";
      this.dates = new Dates(table, "date");
      this.extra =
          new ExtraColumns(
              table,
              COLUMNS,
              row ->
                  Stream.of(
                          nameColumn,
                          "dataset",
                          "backend",
                          "variant",
                          "metric",
                          row.text("commit").isEmpty() ? "date" : "commit")
                      .map(row::text)
                      .toList());
      for (String column : table.columns()) {
        if (!column.isEmpty()
            && COLUMNS.contains(column)
            && Collections.frequency(table.columns(), column) > 1) {
          throw new BenchlineException(
              path + ": two columns are named \"" + column + "\"; rename one");
        }
      }
    }

    void take(CsvFile.Row row) {
      if (row.width() > table.columns().size()) {
        throw row.error(
            "more cells than the header has; put quotes round a name or a number that holds the separator");
      }
      double written = row.number("value");
      for (String column : List.of(nameColumn, "commit")) {
        if (table.columns().contains(column) && row.text(column).isEmpty()) {
          throw row.error('"' + column + "\" is empty");
        }
      }
      Scale scale = scales.computeIfAbsent(name(row, "unit"), Scale::of);
      double value = scale.convert(written);
      if (Double.isInfinite(value) || (value < 0 && scale.isTime())) {
        throw row.error(row.text("value") + " " + row.text("unit") + " cannot be a measurement");
      }
      String metric = row.text("metric").isEmpty() ? scale.mainMetric() : row.text("metric");
      Series series =
          new Series(
              name(row, nameColumn),
              (name(row, "dataset") + " " + extra.dataset(row)).strip(),
              row.text("backend"),
              row.text("variant"),
              metric.equalsIgnoreCase(Series.TIME) ? Series.TIME : metric);
      Map<Series, Sampled> soFar = sheet(row).series;
      Sampled sampled =
          soFar.computeIfAbsent(
              allSeries.intern(series),
              unused ->
                  new Sampled(
                      scale.unit(), details(row, series, scale), ImmutableDoubleArray.builder(1)));
      if (!sampled.unit.equals(scale.unit())) {
        throw row.error(
            "the unit \""
                + row.text("unit")
                + "\" does not go with that of the earlier rows of "
                + series.label()
                + "; tell them apart in a \"metric\" column");
      }
      sampled.values.add(value);
    }

    private Map<String, String> details(CsvFile.Row row, Series series, Scale scale) {
      String workload = extra.workload(row);
      return scale.detailsOf(series).isEmpty() && !workload.isEmpty()
          ? Map.of(Measurement.WORKLOAD, Hashes.id(List.of(workload)))
          : scale.detailsOf(series);
    }

    /** Names that look the same are the same, however they were typed or pasted. */
    private static String name(CsvFile.Row row, String column) {
      return Normalizer.normalize(row.text(column).replace('\u00a0', ' '), Normalizer.Form.NFC);
    }

    private Sheet sheet(CsvFile.Row row) {
      Instant date = row.text("date").isEmpty() ? Run.UNDATED : dates.read(row);
      String commit = row.text("commit");
      Sheet sheet =
          sheets.computeIfAbsent(
              commit.isEmpty() ? date.toString() : commit, unused -> new Sheet());
      sheet.commit = commit;
      sheet.date = sheet.date.equals(Run.UNDATED) ? date : sheet.date;
      return sheet;
    }

    List<Run> runs() {
      List<Run> runs = new ArrayList<>();
      for (Sheet sheet : sheets.values()) {
        Run.Builder run = run(sheet, runs.size());

        if (runs.isEmpty() && scales.containsKey("")) {
          run.warn(
              path.getFileName()
                  + " gives no unit for some values; add one, such as ms, in a \"unit\" column");
        }
        runs.add(run.build());
      }
      return runs.stream().sorted(comparing(Run::started)).toList();
    }

    private Run.Builder run(Sheet sheet, int position) {
      List<Measurement> measurements = new ArrayList<>();
      // The id follows from the run's own rows, so a table that has grown adds only its new runs.
      Hasher content =
          Hashing.sha256().newHasher().putString(sheet.commit + "\n" + sheet.date, UTF_8);
      sheet.series.forEach(
          (series, sampled) -> {
            Samples samples = Samples.of(sampled.values.build().toArray());
            measurements.add(
                new Measurement(
                    series, "", sampled.unit, new Outcome.Measured(samples), sampled.details));
            content.putString(series + "\n" + sampled.unit, UTF_8);
            Arrays.stream(samples.toArray()).forEach(content::putDouble);
          });
      boolean dated = !sheet.date.equals(Run.UNDATED);
      String label =
          sheet.commit.isEmpty() && dated && sheets.size() > 1
              ? sheet.date.toString().replace("T00:00:00Z", "")
              : sheet.commit;
      // Runs of one day keep the order of the table.
      return Run.builder(
              content.hash().toString().substring(0, 16),
              NAME,
              dated ? sheet.date.plusMillis(position) : Run.UNDATED)
          .revision(Revision.label(label))
          .measurements(measurements);
    }
  }
}
