package dev.benchline.compare.history;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.benchline.compare.verdict.Renames;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.RuntimeVariables;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads trends from the database a series at a time, so that only their figures take up memory. */
final class TrendReader {
  private static final String POINTS =
      """
      SELECT trend, stop, nth, coalesce(median, 'NaN'), coalesce(best, 'NaN'),
        coalesce(anchor_ratio, 'NaN'),
        (hash(message, workload, anchor, clock, directed, variables) >> 1)::BIGINT
      FROM stored_points p
      JOIN (SELECT number, stop, nth FROM stored_runs JOIN wanted USING (id)) r ON r.number = p.run
      JOIN trends USING (series)
      ORDER BY trend, stop, nth DESC""";

  /** Few points differ in these, and sorting is much quicker without them. */
  private static final String TEXTS =
      """
      SELECT (hash(message, workload, anchor, clock, directed, variables) >> 1)::BIGINT,
        message, workload, anchor, coalesce(clock, 'host'), NOT directed, variables
      FROM (SELECT DISTINCT message, workload, anchor, clock, directed, variables FROM stored_points
        WHERE run IN (SELECT number FROM stored_runs JOIN wanted USING (id)))""";

  private record Texts(
      @Nullable String message,
      @Nullable String workload,
      @Nullable String anchor,
      Trend.Conditions conditions) {
    static Texts of(ResultSet row) throws SQLException {
      return new Texts(
          row.getString(2),
          row.getString(3),
          row.getString(4),
          new Trend.Conditions(
              Measurement.Clock.named(row.getString(5)),
              !row.getBoolean(6),
              Optional.ofNullable(row.getString(7)).map(RuntimeVariables::parse)));
    }
  }

  private final List<Stop> stops;
  private final Renames renames;

  TrendReader(List<Stop> stops, Renames renames) {
    this.stops = stops;
    this.renames = renames;
  }

  List<Trend> read(Database database, RunIndex catalogue) throws SQLException {
    Set<String> runIds = new HashSet<>();
    database.temporary(
        "wanted",
        "id TEXT, stop INTEGER, nth INTEGER",
        table -> {
          for (int stop = 0; stop < stops.size(); stop++) {
            List<RunSummary> runs = stops.get(stop).runs();
            for (int nth = 0; nth < runs.size(); nth++) {
              table.beginRow().append(runs.get(nth).id()).append(stop).append(nth).endRow();
              runIds.add(runs.get(nth).id());
            }
          }
        });
    catalogue.load(runIds::contains);
    Map<Integer, SeriesKey> stored =
        Map.copyOf(Maps.transformValues(SeriesKey.readAll(database), key -> key.renamed(renames)));
    List<SeriesKey> keys =
        stored.values().stream()
            .distinct()
            .sorted(
                comparing(SeriesKey::series)
                    .thenComparing(SeriesKey::machine)
                    .thenComparing(key -> key.unit().toString()))
            .toList();
    Map<SeriesKey, Integer> positions =
        IntStream.range(0, keys.size()).boxed().collect(toMap(keys::get, position -> position));
    database.temporary(
        "trends",
        "series INTEGER, trend INTEGER",
        table -> {
          for (Map.Entry<Integer, SeriesKey> series : stored.entrySet()) {
            table
                .beginRow()
                .append(series.getKey())
                .append(positions.get(series.getValue()))
                .endRow();
          }
        });
    Map<Long, Texts> texts =
        ImmutableMap.copyOf(database.query(TEXTS, row -> Map.entry(row.getLong(1), Texts.of(row))));
    return database.scan(POINTS, rows -> read(rows, keys, texts));
  }

  private static List<Trend> read(ResultSet rows, List<SeriesKey> keys, Map<Long, Texts> texts)
      throws SQLException {
    List<Trend> trends = new ArrayList<>();
    for (boolean more = rows.next(); more; ) {
      int trend = rows.getInt(1);
      Trend.Builder points = new Trend.Builder(keys.get(trend));
      int stop = -1;
      long hash = -1;
      for (; more && rows.getInt(1) == trend; more = rows.next()) {
        if (rows.getInt(2) != stop) {
          stop = rows.getInt(2);
          double median = rows.getDouble(4);
          points.add(stop, rows.getInt(3), median, rows.getDouble(5), rows.getDouble(6));
          if (rows.getLong(7) != hash || Double.isNaN(median)) {
            hash = Double.isNaN(median) ? -1 : rows.getLong(7);
            Texts own = requireNonNull(texts.get(rows.getLong(7)));
            points.describe(own.message(), own.workload(), own.anchor());
            if (!Double.isNaN(median)) {
              points.measuredUnder(own.conditions());
            }
          }
        }
      }
      trends.add(points.build());
    }
    return trends;
  }
}
