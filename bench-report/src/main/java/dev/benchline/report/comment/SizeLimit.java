package dev.benchline.report.comment;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.function.IntFunction;

/** Makes a text fit by showing fewer rows. */
final class SizeLimit {
  /** No row of a table is shorter. */
  private static final int MIN_ROW_BYTES = 6;

  private SizeLimit() {}

  /**
   * The text with the most rows in each table, up to {@code maxRows}, that fits; empty if none
   * does.
   */
  static Optional<String> within(int maxBytes, int maxRows, IntFunction<String> textWithRows) {
    Optional<String> best = Optional.empty();
    int fewest = 0;
    int most = Math.min(maxRows, Math.max(maxBytes, 0) / MIN_ROW_BYTES);
    for (int rows = most; fewest <= most; rows = (fewest + most + 1) / 2) {
      String text = textWithRows.apply(rows);
      if (text.getBytes(UTF_8).length <= maxBytes) {
        best = Optional.of(text);
        fewest = rows + 1;
      } else {
        most = rows - 1;
      }
    }
    return best;
  }
}
