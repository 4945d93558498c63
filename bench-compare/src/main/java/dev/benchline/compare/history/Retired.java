package dev.benchline.compare.history;

import static java.util.stream.Collectors.toSet;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the series that are no longer measured. */
@Internal
public final class Retired {
  private static final int ALWAYS_EXCUSED = 2;

  private Retired() {}

  /**
   * The series whose current gap is twice as long as any earlier one. A compile time is absent
   * whenever its build comes from the cache, so it goes with the rest of its program.
   */
  public static Set<SeriesKey> among(List<Trend> trends, int stopCount) {
    Set<List<String>> living =
        trends.stream()
            .filter(trend -> !isOverdue(trend, stopCount))
            .map(Retired::program)
            .collect(toSet());
    return trends.stream()
        .filter(
            trend ->
                trend.key().series().metric().equals(Series.COMPILE_TIME)
                    ? !living.contains(program(trend))
                    : isOverdue(trend, stopCount))
        .map(Trend::key)
        .collect(toSet());
  }

  private static boolean isOverdue(Trend trend, int stopCount) {
    int missed = stopCount - 1 - trend.stop(trend.size() - 1);
    return missed > ALWAYS_EXCUSED
        && IntStream.range(1, trend.size())
            .allMatch(point -> missed > 2 * (trend.stop(point) - trend.stop(point - 1)));
  }

  private static List<String> program(Trend trend) {
    Series series = trend.key().series();
    return List.of(series.program(), series.build(), trend.key().machine());
  }
}
