package dev.benchline.core.tool.triton;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
    return columns.stream().anyMatch(LINE.asMatchPredicate())
        && columns.stream().anyMatch(column -> column.matches("\\w+"))
        && columns.stream().allMatch(LINE.asMatchPredicate().or(column -> column.matches("\\w*")));
  }

  @Override
  public List<Run> read(InputFile file) {
    CsvFile table =
        CsvFile.find(file, TritonCsv::isHeader)
            .or(() -> CsvFile.find(file, columns -> columns.size() > 1))
            .orElseThrow(() -> new BenchlineException(file.path() + ": not a table"));
    List<String> titles = table.titles().stream().filter(title -> !title.isEmpty()).toList();
    List<String> parameters = parameters(table, titles);
    ImportedRun figures = new ImportedRun(file, NAME);
    table.shareDecimalMark(table.columns());
    table.forEach(
        row -> {
          String dataset =
              ImportedRun.dataset(Maps.toMap(parameters, title -> parameter(row, lower(title))));
          for (String title : Iterables.filter(titles, one -> !parameters.contains(one))) {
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
  private static List<String> parameters(CsvFile table, List<String> titles) {
    if (isHeader(table.columns())) {
      return titles.stream().filter(LINE.asMatchPredicate().negate()).toList();
    }
    Predicate<String> isWhole =
        title ->
            table
                .search(
                    row ->
                        Optional.of(row.text(lower(title)))
                            .filter(text -> text.matches("\\d*[.,]\\d*[1-9]\\d*")))
                .isEmpty();
    return Stream.concat(
            titles.stream().limit(1),
            titles.stream().limit(Math.max(0, titles.size() - 1)).skip(1).takeWhile(isWhole))
        .toList();
  }

  /** A number names the same dataset however it is spelled. */
  private static String parameter(CsvFile.Row row, String column) {
    return row.text(column).matches("\\d++([.,\\h]\\d{3}(?!\\d))*+([.,]\\d++)?")
        ? BigDecimal.valueOf(row.number(column)).stripTrailingZeros().toPlainString()
        : row.text(column);
  }

  private static String lower(String title) {
    return title.toLowerCase(Locale.ROOT);
  }
}
