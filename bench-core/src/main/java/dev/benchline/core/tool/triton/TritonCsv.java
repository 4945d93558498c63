package dev.benchline.core.tool.triton;

import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the table that {@code triton.testing.perf_report} saves: columns of parameters, then one
 * for each line of the plot. The plot's name is the variant.
 */
public final class TritonCsv implements Format<List<Run>> {
  public static final String NAME = "triton";
  private static final Pattern LINE = Pattern.compile("(.+) \\(([^()]*)\\)");

  @Override
  public boolean recognises(InputFile file) {
    return CsvFile.find(file, TritonCsv::isHeader).isPresent();
  }

  private static boolean isHeader(List<String> columns) {
    List<String> lines = columns.stream().dropWhile(column -> column.matches("\\w+")).toList();
    return !lines.isEmpty()
        && lines.size() < columns.size()
        && lines.stream().allMatch(LINE.asMatchPredicate());
  }

  @Override
  public List<Run> read(InputFile file) {
    CsvFile table =
        CsvFile.find(file, TritonCsv::isHeader)
            .or(() -> CsvFile.find(file, columns -> columns.size() > 1))
            .orElseThrow(() -> new BenchlineException(file.path() + ": not a table"));
    int parameters = parameters(table);
    ImportedRun figures = new ImportedRun(file, NAME);
    table.shareDecimalMark(table.columns());
    table.forEach(
        row -> {
          String dataset =
              ImportedRun.dataset(
                  Maps.toMap(
                      table.titles().subList(0, parameters),
                      title -> row.text(lower(title)).replaceFirst("[.,]0+$", "")));
          for (String title : table.titles().subList(parameters, table.titles().size())) {
            Matcher line = LINE.matcher(title);
            Scale scale = line.matches() ? Scale.of(line.group(2)) : Scale.UNKNOWN;
            Series series =
                new Series(
                    line.matches() ? line.group(1) : title,
                    dataset,
                    "",
                    file.stem(),
                    scale.mainMetric());
            if (row.text(lower(title)).matches("(?i)|nan|inf")) {
              figures.skip(series, "no figure");
            } else {
              figures.summary(series, scale, Map.of("median", row.number(lower(title))));
            }
          }
        });
    return figures.asOneRun();
  }

  /**
   * Older versions name no unit. The parameters are then the first columns that have no fractions.
   */
  private static int parameters(CsvFile table) {
    List<String> columns = table.columns();
    Predicate<String> isParameter =
        isHeader(columns)
            ? LINE.asMatchPredicate().negate()
            : column ->
                table
                    .search(
                        row ->
                            Optional.of(row.text(column))
                                .filter(text -> text.matches("\\d*[.,]\\d*[1-9]\\d*")))
                    .isEmpty();
    return 1 + (int) columns.subList(1, columns.size() - 1).stream().takeWhile(isParameter).count();
  }

  private static String lower(String title) {
    return title.toLowerCase(Locale.ROOT);
  }
}
