package dev.benchline.core.pass;

import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The figures of the timing tables. */
@Internal
public final class TimingCells {
  /** Seconds and their share of the whole, as in {@code 0.0036 ( 18.8%)}. */
  private static final Pattern CELL =
      Pattern.compile(" *(?:(-?\\d+\\.\\d+) \\( *-?[\\w.]+%\\)|-----     )");

  private TimingCells() {}

  public static double toNanos(String seconds) {
    return Math.rint(Double.parseDouble(seconds) * 1e9);
  }

  /** A table's row: its cells in nanoseconds, and the text after them. */
  public record Row(List<Double> nanos, String rest) {
    /** LLVM prints dashes in a column whose total is zero. */
    public static Row of(String line) {
      List<Double> nanos = new ArrayList<>();
      Matcher cell = CELL.matcher(line);
      int end = 0;
      while (cell.region(end, line.length()).lookingAt()) {
        nanos.add(cell.group(1) == null ? 0 : toNanos(cell.group(1)));
        end = cell.end();
      }
      return new Row(nanos, line.substring(end));
    }

    /** Wall time is always the last column of time. */
    public double wall() {
      return nanos.get(nanos.size() - 1);
    }
  }
}
