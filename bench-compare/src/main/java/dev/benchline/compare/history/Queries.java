package dev.benchline.compare.history;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Ruling;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** The user's own SQL over history, and history as one file for other tools. */
public final class Queries {
  /** More belongs in an export. */
  public static final int MAX_ROWS = 1_000_000;

  private static final ImmutableList<String> TEXT_COLUMNS =
      ImmutableList.of(
          "revision",
          "branch",
          "benchmark",
          "dataset",
          "backend",
          "variant",
          "metric",
          "machine",
          "unit",
          "message",
          "workload",
          "anchor",
          "variables");

  private final History history;
  private final MachineChoice machine;

  public Queries(History history) {
    this(history, MachineChoice.ALL);
  }

  /** The views have only the rows of the chosen machine. */
  @Internal
  public Queries(History history, MachineChoice machine) {
    this.history = history;
    this.machine = machine;
  }

  /** The names of the columns, and rows whose cells are numbers, texts, booleans, lists or null. */
  public record Answer(List<String> columns, List<List<JsonNode>> rows) {}

  /** Runs one {@code SELECT}. It can change nothing, and read no file. */
  public Answer select(String sql) {
    return ask(
        (database, catalogue) -> {
          database.temporary(
              "decisions",
              "kind TEXT, made TIMESTAMP, subject TEXT, revision TEXT, note TEXT",
              this::appendDecisions);
          database.execute("SET enable_external_access = false; SET lock_configuration = true");
          database.execute("BEGIN TRANSACTION READ ONLY");
          try {
            // query() takes a single SELECT and nothing else.
            return database.scan(
                "SELECT * FROM query(" + Database.literal(sql) + ")", Queries::answer);
          } catch (SQLException e) {
            throw userError(
                "the query failed",
                e,
                "; it must be one SELECT over runs, measurements, samples or decisions");
          }
        });
  }

  /** Writes the view {@code measurements} as Parquet or as CSV, and returns the number of rows. */
  public long export(Path file, boolean asParquet) {
    // A spreadsheet would run a name that starts like a formula.
    String rows =
        asParquet
            ? "*"
            : TEXT_COLUMNS.stream()
                .map(name -> "regexp_replace(" + name + ", '^[-=+@\\t\\r]', '''\\0') AS " + name)
                .collect(joining(", ", "* REPLACE (", ")"));
    return ask(
        (database, catalogue) -> {
          AtomicFiles.make(
              file,
              partial -> {
                try {
                  database.execute(
                      "COPY (SELECT "
                          + rows
                          + " FROM measurements) TO "
                          + Database.literal(partial.toString())
                          + (asParquet ? " (FORMAT parquet, COMPRESSION zstd)" : " (FORMAT csv)"));
                } catch (SQLException e) {
                  throw new IOException(
                      String.valueOf(e.getMessage()).replace(partial.toString(), file.toString()),
                      e);
                }
              });
          return database.query("SELECT count(*) FROM measurements", row -> row.getLong(1)).get(0);
        });
  }

  private <T> T ask(History.Question<T> question) {
    if (!history.store().exists()) {
      throw new BenchlineException(
          history.store().folder()
              + ": no history yet; \"benchline run PATH\" or \"benchline record FILE\" starts it");
    }
    return history.ask(
        (database, catalogue) -> {
          catalogue.load(id -> true);
          narrowViews(database);
          return question.ask(database, catalogue);
        });
  }

  /** A temporary view hides the stored one of its name. */
  private void narrowViews(Database database) throws SQLException {
    List<String> others =
        database
            .query(
                "SELECT machine FROM stored_runs UNION SELECT machine FROM stored_series",
                row -> row.getString(1))
            .stream()
            .filter(name -> !machine.covers(name))
            .map(Database::literal)
            .toList();
    for (String view :
        others.isEmpty() ? List.<String>of() : List.of("runs", "measurements", "samples")) {
      database.execute(
          "CREATE TEMP VIEW %s AS FROM history.main.%s WHERE machine NOT IN (%s)"
              .formatted(view, view, String.join(", ", others)));
    }
  }

  private void appendDecisions(DuckDBAppender table) throws SQLException {
    for (Ruling ruling : history.store().rulings()) {
      for (String subject : ruling.subjects()) {
        table
            .beginRow()
            .append(ruling.kind())
            .appendEpochMicros(ruling.made().toEpochMilli() * 1000)
            .append(subject)
            .append(ruling.revision())
            .append(ruling.note())
            .endRow();
      }
    }
  }

  /** Damage is not the user's error: it is thrown on, so that the database is rebuilt. */
  private static BenchlineException userError(String what, SQLException e, String remedy)
      throws SQLException {
    String message = String.valueOf(e.getMessage());
    if (message.contains("Corrupt database file")) {
      throw e;
    }
    return new BenchlineException(
        what + ": " + message.split("\n+LINE \\d+:", 2)[0].strip().replace('\n', ' ') + remedy, e);
  }

  private static Answer answer(ResultSet results) throws SQLException {
    List<String> columns = new ArrayList<>();
    for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
      columns.add(results.getMetaData().getColumnLabel(i));
    }
    List<List<JsonNode>> rows = new ArrayList<>();
    while (results.next()) {
      if (rows.size() == MAX_ROWS) {
        throw new BenchlineException(
            "the query gives more than "
                + MAX_ROWS
                + " rows; add a LIMIT, or use \"benchline export\"");
      }
      List<JsonNode> row = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        row.add(cell(results.getObject(i)));
      }
      rows.add(row);
    }
    return new Answer(columns, rows);
  }

  private static JsonNode cell(@Nullable Object value) throws SQLException {
    if (value instanceof java.sql.Array array) {
      ArrayNode list = Json.MAPPER.createArrayNode();
      for (Object element : (Object[]) array.getArray()) {
        list.add(cell(element));
      }
      return list;
    } else if (value instanceof java.sql.Timestamp time) {
      return Json.MAPPER.valueToTree(time.toLocalDateTime().toInstant(ZoneOffset.UTC).toString());
    } else if (value instanceof Double number) {
      return Json.number(number);
    }
    return Json.MAPPER.valueToTree(
        value == null || value instanceof Number || value instanceof Boolean
            ? value
            : value.toString());
  }
}
