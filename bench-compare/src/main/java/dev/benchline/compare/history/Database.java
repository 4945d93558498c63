package dev.benchline.compare.history;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** The open database, at the current schema. */
final class Database implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Entry i takes the schema from version i to i + 1. Add to the end; never change an entry. */
  private static final ImmutableList<String> MIGRATIONS =
      ImmutableList.of(
          """
          CREATE TABLE runs (
            id TEXT PRIMARY KEY, tool TEXT NOT NULL, started TIMESTAMP NOT NULL,
            interrupted BOOLEAN NOT NULL, revision TEXT NOT NULL, branch TEXT NOT NULL,
            dirty BOOLEAN NOT NULL, machine TEXT NOT NULL, compilers TEXT NOT NULL,
            timings INTEGER NOT NULL, failures INTEGER NOT NULL);
          CREATE TABLE measurements (
            run TEXT NOT NULL, benchmark TEXT NOT NULL, dataset TEXT NOT NULL,
            backend TEXT NOT NULL, variant TEXT NOT NULL, metric TEXT NOT NULL,
            machine TEXT NOT NULL, unit TEXT NOT NULL, lower_is_better BOOLEAN NOT NULL,
            status TEXT NOT NULL, message TEXT, workload TEXT, median DOUBLE,
            samples DOUBLE[] NOT NULL);
          """);

  private final DuckDBConnection connection;

  private Database(DuckDBConnection connection) {
    this.connection = connection;
  }

  /** Waits for any other process that has the file open. */
  static Database open(Path file) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    // Attached, because a JDBC URL cannot hold every path.
    Database database =
        new Database((DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings));
    try {
      database.attach(file);
      database.migrate(file);
      return database;
    } catch (SQLException | RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private void attach(Path file) throws SQLException {
    Stopwatch waiting = Stopwatch.createStarted();
    while (true) {
      try {
        execute(
            "ATTACH '"
                + file.toString().replace("'", "''")
                + "' AS history (STORAGE_VERSION 'v1.4.0'); USE history");
        return;
      } catch (SQLException e) {
        if (!isLocked(e) || waiting.elapsed().compareTo(PATIENCE) > 0) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  static boolean isLocked(SQLException e) {
    return String.valueOf(e.getMessage()).contains("Could not set lock on file");
  }

  private void migrate(Path file) throws SQLException {
    execute("CREATE TABLE IF NOT EXISTS migrations (version INTEGER NOT NULL)");
    int version =
        query("SELECT coalesce(max(version), 0) FROM migrations", row -> row.getInt(1)).get(0);
    if (version > MIGRATIONS.size()) {
      throw new BenchlineException(
          file + ": made by a newer Benchline; upgrade, or name another store with --store");
    }
    for (; version < MIGRATIONS.size(); version++) {
      execute(
          "BEGIN;"
              + MIGRATIONS.get(version)
              + "INSERT INTO migrations VALUES ("
              + (version + 1)
              + "); COMMIT");
    }
  }

  /** Adds a run whole, or not at all. */
  void add(Run run) throws SQLException {
    RunSummary summary = RunSummary.of(run);
    execute("BEGIN");
    execute(
        "INSERT INTO runs VALUES (?, ?, epoch_ms(?::BIGINT), ?, ?, ?, ?, ?, ?, ?, ?)",
        run.id(),
        run.tool(),
        run.started().toEpochMilli(),
        run.interrupted(),
        run.revision().id(),
        run.revision().branch(),
        run.revision().dirty(),
        summary.machine(),
        summary.compilers(),
        summary.timings(),
        summary.failures());
    try (DuckDBAppender rows = connection.createAppender("history", "main", "measurements")) {
      for (Measurement measurement : run.measurements()) {
        append(rows, run.id(), measurement);
      }
      // Closing would swallow any error.
      rows.flush();
    }
    execute("COMMIT");
  }

  private static void append(DuckDBAppender rows, String runId, Measurement measurement)
      throws SQLException {
    Series series = measurement.series();
    rows.beginRow().append(runId).append(series.benchmark()).append(series.dataset());
    rows.append(series.backend()).append(series.variant()).append(series.metric());
    rows.append(measurement.machine())
        .append(measurement.unit().name())
        .append(measurement.unit().lowerIsBetter());
    rows.append(measurement.outcome().status());
    rows.append(measurement.failure().map(Outcome.Failed::message).orElse(null));
    rows.append(measurement.detail(Measurement.WORKLOAD).orElse(null));
    rows.append(measurement.median().stream().boxed().findAny().orElse(null));
    rows.append(measurement.samples().map(Samples::toArray).orElse(new double[0])).endRow();
  }

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters);
        ResultSet rows = statement.executeQuery()) {
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(reader.read(rows));
      }
      return results;
    }
  }

  private void execute(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      statement.execute();
    }
  }

  private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
