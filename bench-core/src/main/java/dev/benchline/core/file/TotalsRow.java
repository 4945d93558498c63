package dev.benchline.core.file;

import com.google.common.collect.EvictingQueue;
import dev.benchline.core.file.CsvFile.Row;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.regex.Pattern;

/** Tells the sums that someone put below a table from a benchmark or kernel named "total". */
final class TotalsRow {
  private static final Pattern LABEL = Pattern.compile("(?i)((grand )?totals?|sum):?");

  /** Spreadsheets save a sum as they show it, rounded. */
  private static final double TOLERANCE = 0.005;

  private TotalsRow() {}

  static boolean isLabel(String cell) {
    return LABEL.matcher(cell).matches();
  }

  /** The last row, if it has numbers and each is the sum of those above it. */
  static Optional<Row> of(CsvFile table) {
    Queue<Row> last = EvictingQueue.create(1);
    table.forEach(last::add);
    Map<String, Double> totals = new HashMap<>();
    for (String column : table.columns()) {
      last.element().figure(column).ifPresent(total -> totals.put(column, total));
    }
    Map<String, Double> sums = new HashMap<>();
    table.forEach(
        row ->
            totals
                .keySet()
                .forEach(column -> sums.merge(column, row.figure(column).orElse(0), Double::sum)));
    boolean addsUp =
        totals.entrySet().stream()
            .allMatch(
                total ->
                    Math.abs(sums.getOrDefault(total.getKey(), 0.0) - 2 * total.getValue())
                        <= TOLERANCE * Math.abs(total.getValue()));
    return addsUp && totals.values().stream().anyMatch(total -> total != 0)
        ? Optional.of(last.element())
        : Optional.empty();
  }
}
