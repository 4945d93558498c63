package dev.benchline.core.tool.hyperfine;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what {@code hyperfine --export-csv} writes, which is summaries alone. */
public final class HyperfineCsv implements Format<List<Run>> {
  public static final String NAME = "hyperfine-csv";

  private static final ImmutableList<String> HEADER = ImmutableList.of("command", "mean");
  private static final String UNIT = "_unit";
  private static final String PARAMETER = "parameter_";

  @Override
  public boolean recognises(InputFile file) {
    return table(file).isPresent();
  }

  /** From version 2 on, each metric has columns of its own. */
  private static Optional<CsvFile> table(InputFile file) {
    return CsvFile.find(
        file,
        columns ->
            columns.contains("command")
                && (columns.contains("mean") || !metrics(columns).isEmpty()));
  }

  private static List<String> metrics(List<String> columns) {
    return columns.stream()
        .filter(column -> column.endsWith(UNIT))
        .map(column -> column.substring(0, column.length() - UNIT.length()))
        .filter(metric -> columns.contains(metric + "_mean"))
        .toList();
  }

  @Override
  public List<Run> read(InputFile file) {
    CsvFile table = table(file).orElseGet(() -> CsvFile.require(file, HEADER));
    List<String> metrics = metrics(table.columns());
    ImportedRun figures = new ImportedRun(file, NAME);
    table.forEachButTotals(
        row -> {
          Map<String, String> parameters = new HashMap<>();
          for (String column : table.columns()) {
            if (column.startsWith(PARAMETER)) {
              String title = table.titles().get(table.columns().indexOf(column));
              parameters.put(title.substring(PARAMETER.length()), row.text(column));
            }
          }
          Series series =
              ImportedRun.series(row.text("command"), ImportedRun.dataset(parameters), Series.TIME);
          if (metrics.isEmpty()) {
            figures.summary(series, Scale.SECONDS, statistics(row, ""));
          }
          metrics.stream()
              .filter(metric -> !row.text(metric + "_mean").isEmpty())
              .forEach(
                  metric ->
                      figures.summary(
                          series.withMetric(HyperfineResults.metric(metric)),
                          HyperfineResults.scale(metric, row.text(metric + UNIT)),
                          statistics(row, metric + "_")));
        });
    return figures.asOneRun();
  }

  private static Map<String, Double> statistics(CsvFile.Row row, String prefix) {
    return Stream.of("mean", "median", "stddev", "min", "max")
        .filter(name -> name.equals("mean") || !row.text(prefix + name).isEmpty())
        .collect(toMap(name -> name, name -> row.number(prefix + name)));
  }
}
