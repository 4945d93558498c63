package dev.benchline.compare.history;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RuntimeVariables;
import dev.benchline.core.result.Samples;
import dev.benchline.core.store.Store;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the database in step with the store's files. Every run is listed at once, from the start of
 * its file; its measurements are loaded when a question first needs them, so that a job that starts
 * with years of files and no database pays only for the runs that it looks at.
 */
final class RunIndex {
  /** Bounds what a crash undoes, and what a transaction holds in memory. */
  private static final int POINTS_PER_TRANSACTION = 100_000;

  private final Store store;
  private final Database database;
  private final Consumer<String> warnings;
  private final Map<SeriesKey, Integer> seriesNumbers = new HashMap<>();

  RunIndex(Store store, Database database, Consumer<String> warnings) {
    this.store = store;
    this.database = database;
    this.warnings = warnings;
  }

  /**
   * Lists the runs that are new, and drops those that are gone or forgotten. A file that has
   * changed {@code since} was damaged or mended, and is read again.
   */
  void catchUp(Set<String> forgotten, Instant since) throws SQLException {
    Set<String> wanted = Sets.difference(ImmutableSet.copyOf(store.runIds()), forgotten);
    Set<String> known =
        ImmutableSet.copyOf(database.query("SELECT id FROM stored_runs", row -> row.getString(1)));
    Set<String> current =
        Sets.intersection(known, wanted).stream()
            .filter(id -> !store.changedAfter(id, since))
            .collect(toSet());
    drop(Sets.difference(known, current));
    List<Run> headers =
        Sets.difference(wanted, current).stream()
            .flatMap(id -> read(id, store::loadHeader).stream())
            .sorted(comparing(Run::started))
            .toList();
    if (!headers.isEmpty()) {
      int first = database.number("SELECT coalesce(max(number), 0) + 1 FROM stored_runs");
      database.append(
          "stored_runs",
          table -> {
            for (int i = 0; i < headers.size(); i++) {
              append(table, first + i, RunSummary.of(headers.get(i)));
            }
          });
    }
  }

  private static void append(DuckDBAppender table, int number, RunSummary run) throws SQLException {
    table
        .beginRow()
        .append(number)
        .append(run.id())
        .append(run.tool())
        .appendEpochMicros(run.started().toEpochMilli() * 1000)
        .append(run.interrupted());
    table
        .append(run.revision().id())
        .append(run.revision().branch())
        .append(run.revision().dirty());
    table
        .append(run.machine())
        .append(run.os())
        .append(run.compilers())
        .appendNull()
        .appendNull()
        .endRow();
  }

  private void drop(Set<String> runIds) throws SQLException {
    if (!runIds.isEmpty()) {
      database.temporary(
          "dropped",
          "id TEXT",
          table -> {
            for (String id : runIds) {
              table.beginRow().append(id).endRow();
            }
          });
      database.execute(
          """
          BEGIN;
          DELETE FROM stored_points WHERE run IN (SELECT number FROM stored_runs JOIN dropped USING (id));
          DELETE FROM stored_runs WHERE id IN (SELECT id FROM dropped);
          COMMIT""");
    }
  }

  /**
   * Makes sure that the measurements of some runs are in the database, each whole or not at all.
   */
  void load(Predicate<String> runIds) throws SQLException {
    load(runIds, store::load);
  }

  void load(Predicate<String> runIds, Function<String, Run> source) throws SQLException {
    List<Map.Entry<Integer, String>> missing =
        database
            .query(
                "SELECT number, id FROM stored_runs WHERE timings IS NULL ORDER BY number",
                row -> Map.entry(row.getInt(1), row.getString(2)))
            .stream()
            .filter(run -> runIds.test(run.getValue()))
            .toList();
    if (missing.isEmpty()) {
      return;
    }
    seriesNumbers.putAll(HashBiMap.create(SeriesKey.readAll(database)).inverse());
    Set<String> unreadable = new HashSet<>();
    Map<Integer, Run> batch = new LinkedHashMap<>();
    int points = 0;
    for (Map.Entry<Integer, String> entry : missing) {
      Run run = read(entry.getValue(), source).orElse(null);
      if (run == null) {
        unreadable.add(entry.getValue());
        continue;
      }
      batch.put(entry.getKey(), run);
      points +=
          run.measurements().stream()
              .mapToInt(m -> 1 + m.samples().map(Samples::count).orElse(0) / 100)
              .sum();
      if (points >= POINTS_PER_TRANSACTION) {
        add(batch);
        batch.clear();
        points = 0;
      }
    }
    add(batch);
    drop(unreadable);
  }

  private void add(Map<Integer, Run> runs) throws SQLException {
    database.temporary(
        "loaded",
        "number INTEGER, timings INTEGER, failures INTEGER",
        table -> {
          for (Map.Entry<Integer, Run> run : runs.entrySet()) {
            RunSummary summary = RunSummary.of(run.getValue());
            table
                .beginRow()
                .append(run.getKey().intValue())
                .append(summary.timings())
                .append(summary.failures())
                .endRow();
          }
        });
    database.execute("BEGIN");
    database.append(
        "stored_series",
        table -> {
          for (Run run : runs.values()) {
            for (SeriesKey key : Lists.transform(run.measurements(), SeriesKey::of)) {
              if (seriesNumbers.putIfAbsent(key, seriesNumbers.size() + 1) == null) {
                key.appendTo(table, seriesNumbers.size());
              }
            }
          }
        });
    database.append(
        "stored_points",
        table -> {
          for (Map.Entry<Integer, Run> run : runs.entrySet()) {
            for (Measurement measurement : run.getValue().measurements()) {
              append(table, run.getKey(), measurement);
            }
          }
        });
    database.execute(
        """
        UPDATE stored_runs SET timings = loaded.timings, failures = loaded.failures
        FROM loaded WHERE loaded.number = stored_runs.number;
        COMMIT""");
  }

  private void append(DuckDBAppender table, int run, Measurement measurement) throws SQLException {
    table
        .beginRow()
        .append(run)
        .append(seriesNumbers.get(SeriesKey.of(measurement)))
        .append(measurement.outcome().status());
    table.append(measurement.failure().map(Outcome.Failed::message).orElse(null));
    table.append(measurement.detail(Measurement.WORKLOAD).orElse(null));
    table.append(boxed(measurement.median())).append(boxed(measurement.best()));
    table.append(measurement.detail(Measurement.ANCHOR).orElse(null));
    table.append(measurement.detail(Measurement.ANCHOR_RATIO).map(Doubles::tryParse).orElse(null));
    table.append(measurement.samples().map(Samples::toArray).orElse(new double[0]));
    table.append(measurement.clock().toString()).append(measurement.hasDirection());
    table.append(measurement.variables().map(RuntimeVariables::toString).orElse(null)).endRow();
  }

  private static @Nullable Double boxed(OptionalDouble value) {
    return value.isPresent() ? value.getAsDouble() : null;
  }

  private Optional<Run> read(String id, Function<String, Run> source) {
    try {
      Run run = source.apply(id);
      if (run.id().equals(id)) {
        return Optional.of(run);
      }
      warnings.accept(
          "runs/"
              + id
              + ".json holds the run "
              + run.id()
              + "; add it with \"benchline record\" instead");
    } catch (BenchlineException e) {
      warnings.accept("left out of history: " + e.getMessage());
    }
    return Optional.empty();
  }
}
