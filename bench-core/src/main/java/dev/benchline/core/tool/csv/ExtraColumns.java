package dev.benchline.core.tool.csv;

import com.google.common.collect.Maps;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.importer.ImportedRun;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The columns of a plain table that Benchline has no meaning for, such as {@code size}. */
final class ExtraColumns {
  /** Columns that number, date or comment on a sample. */
  private static final Pattern ABOUT_A_SAMPLE =
      Pattern.compile(
          "(run|rep|repeat|repetition|replicate|trial|sample|iter|iteration|round|attempt|measurement)[-_ .]?(id|no|nr|num|number|index|#)?\\.?|i|id|idx|index|no\\.?|nr\\.?|#|row|unnamed: \\d+|(time|date)[-_ ]?(stamp|time)|when|started|notes?|comments?|remarks?|std[-_ ]?(dev|err)?|sd|error|variance");

  private static final Pattern DATE_OR_CLOCK =
      Pattern.compile(
          "(\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}|\\d\\d?:\\d\\d).*");

  private final List<String> telling;
  private final List<String> apart;

  /** {@code identity} gives a row's key from the known columns. */
  ExtraColumns(CsvFile table, Set<String> known, Function<CsvFile.Row, List<String>> identity) {
    telling =
        table.columns().stream()
            .distinct()
            .filter(column -> !known.contains(column) && !ABOUT_A_SAMPLE.matcher(column).matches())
            .filter(
                column ->
                    table
                        .search(
                            row ->
                                Optional.of(row.text(column))
                                    .filter(
                                        text ->
                                            !text.isEmpty()
                                                && !DATE_OR_CLOCK.matcher(text).matches()))
                        .isPresent())
            .toList();
    apart =
        telling.stream()
            .filter(
                column -> {
                  Map<List<String>, String> first = new HashMap<>();
                  return table
                      .search(
                          row ->
                              Optional.ofNullable(
                                      first.putIfAbsent(identity.apply(row), row.text(column)))
                                  .filter(earlier -> !earlier.equals(row.text(column))))
                      .isPresent();
                })
            .toList();
  }

  /** The values that distinguish a row from others with the same name. */
  String dataset(CsvFile.Row row) {
    return values(row, apart);
  }

  /** The other values. They are no part of a name, but a comparison says where they differ. */
  String workload(CsvFile.Row row) {
    return values(row, telling.stream().filter(column -> !apart.contains(column)).toList());
  }

  private static String values(CsvFile.Row row, List<String> columns) {
    return ImportedRun.dataset(
        Maps.filterValues(Maps.toMap(columns, row::text), text -> !text.isEmpty()));
  }
}
