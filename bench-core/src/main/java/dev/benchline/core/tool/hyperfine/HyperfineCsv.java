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
import java.util.stream.Stream;

/** Reads what {@code hyperfine --export-csv} writes, which is summaries alone. */
public final class HyperfineCsv implements Format<List<Run>> {
  public static final String NAME = "hyperfine-csv";

  private static final ImmutableList<String> HEADER = ImmutableList.of("command", "mean", "median");
  private static final String PARAMETER = "parameter_";

  @Override
  public boolean recognises(InputFile file) {
    return CsvFile.find(file, columns -> columns.containsAll(HEADER)).isPresent();
  }

  @Override
  public List<Run> read(InputFile file) {
    CsvFile table = CsvFile.require(file, HEADER);
    ImportedRun figures = new ImportedRun(file, NAME);
    table.forEach(
        row -> {
          Map<String, String> parameters = new HashMap<>();
          for (String column : table.columns()) {
            if (column.startsWith(PARAMETER)) {
              String title = table.titles().get(table.columns().indexOf(column));
              parameters.put(title.substring(PARAMETER.length()), row.text(column));
            }
          }
          figures.summary(
              ImportedRun.series(row.text("command"), ImportedRun.dataset(parameters), Series.TIME),
              Scale.SECONDS,
              Stream.of("mean", "median", "stddev", "min", "max")
                  .filter(column -> HEADER.contains(column) || !row.text(column).isEmpty())
                  .collect(toMap(column -> column, row::number)));
        });
    return figures.asOneRun();
  }
}
