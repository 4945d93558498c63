package dev.benchline.compare.change;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.compare.paired.Recordings;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Unit;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Recorded and made-up histories. */
final class Histories {
  private Histories() {}

  static List<Stop> stops(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Stop("r" + i, List.of())).toList();
  }

  static Trend.Builder trend(String name, Unit unit) {
    return new Trend.Builder(new SeriesKey(Fixtures.series(name), "box", unit));
  }

  static Trend plain(String name, Unit unit, double... values) {
    Trend.Builder trend = trend(name, unit);
    for (int i = 0; i < values.length; i++) {
      trend.add(i, 0, values[i], values[i], Double.NaN);
    }
    return trend.build();
  }

  static List<Step> steps(List<Trend> trends) {
    return new StepFinder(Thresholds.DEFAULT)
        .find(
            trends,
            stops(
                trends.stream().mapToInt(trend -> trend.stop(trend.size() - 1)).max().orElseThrow()
                    + 1));
  }

  static List<Trend> recorded(String file) throws IOException {
    Map<String, Trend.Builder> trends = new TreeMap<>();
    for (List<String> row : Recordings.rows(file)) {
      double[] calls =
          Splitter.on(' ')
              .splitToStream(row.get(row.size() - 1))
              .mapToDouble(Double::parseDouble)
              .toArray();
      String order = row.size() == 4 ? row.get(2) : "B".repeat(calls.length);
      double[] own =
          IntStream.range(0, calls.length)
              .filter(i -> order.charAt(i) == 'B')
              .mapToDouble(i -> calls[i])
              .toArray();
      double[] pairs =
          IntStream.range(1, calls.length)
              .filter(i -> order.charAt(i) != order.charAt(i - 1))
              .mapToDouble(
                  i -> order.charAt(i) == 'B' ? calls[i] / calls[i - 1] : calls[i - 1] / calls[i])
              .toArray();
      Trend.Builder trend =
          trends.computeIfAbsent(row.get(1), name -> trend(name, Unit.NANOSECONDS));
      trend.add(
          Integer.parseInt(row.get(0)),
          0,
          Samples.of(own).median(),
          Doubles.min(own),
          pairs.length == 0 ? Double.NaN : Samples.of(pairs).median());
      trend.describe(null, null, pairs.length == 0 ? null : "r0");
    }
    return trends.values().stream().map(Trend.Builder::build).toList();
  }

  record Score(double precision, double recall) {
    double f1() {
      return 2 * precision * recall / (precision + recall);
    }
  }

  /** A hit is within two commits of a planted step, and each step is hit once at most. */
  static Score score(List<Trend> trends) throws IOException {
    Set<String> names =
        trends.stream().map(trend -> trend.key().series().benchmark()).collect(toSet());
    List<List<String>> truth =
        Recordings.rows("history_steps_truth.csv").stream()
            .filter(row -> names.contains(row.get(0)))
            .toList();
    List<Step> found = steps(trends);
    double hits =
        truth.stream()
            .filter(
                row ->
                    found.stream()
                        .anyMatch(
                            step ->
                                step.key().series().benchmark().equals(row.get(0))
                                    && Math.abs(step.to() - Integer.parseInt(row.get(1))) <= 2))
            .count();
    return new Score(hits / found.size(), hits / truth.size());
  }
}
