package dev.benchline.compare.history;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunKeeper;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The recorded runs of a store. */
public final class History implements RunKeeper {
  /** DuckDB's lock keeps out other processes, but not other threads. */
  private static final Object IN_THIS_PROCESS = new Object();

  private final Store store;
  private final Consumer<String> warnings;

  /** {@code warnings} hears of runs that were recovered after a crash, or could not be read. */
  public History(Store store, Consumer<String> warnings) {
    this.store = store;
    this.warnings = warnings;
  }

  @Override
  public List<String> keep(Run run) {
    return keepAll(List.of(run));
  }

  /** Stores the runs that are new, and returns warnings. */
  public List<String> keepAll(List<Run> runs) {
    List<String> notes = new ArrayList<>();
    for (Run run : runs) {
      if (store.holds(run.id())) {
        notes.add("run " + run.id() + " is in history already");
      }
      store.save(run);
    }
    try {
      ask(database -> runs);
    } catch (BenchlineException e) {
      notes.add("stored, but the database will have to catch up later: " + e.getMessage());
    }
    return notes;
  }

  /** The newest runs first; with a {@code machine}, only its own. */
  public List<RunSummary> runs(@Nullable String machine, int limit) {
    String order = "ORDER BY started DESC, id DESC LIMIT ?";
    return machine == null
        ? select(order, limit)
        : select("WHERE machine = ? " + order, machine, limit);
  }

  /** The runs with this id or revision, or of a commit that starts so; oldest first. */
  public List<RunSummary> named(String name) {
    List<RunSummary> exact =
        select("WHERE id = ? OR revision = ? ORDER BY started, id", name, name);
    return !exact.isEmpty() || !name.matches("[0-9a-f]{4,}")
        ? exact
        : select(
            "WHERE starts_with(revision, ?) AND length(revision) >= 40 ORDER BY started, id", name);
  }

  /** The whole of a run, without its attachments. */
  public Run load(String runId) {
    return store.load(runId);
  }

  public Path folder() {
    return store.folder();
  }

  private List<RunSummary> select(String clauses, Object... parameters) {
    return store.exists()
        ? ask(
            database ->
                database.query(
                    "SELECT " + RunSummary.COLUMNS + " FROM runs " + clauses,
                    RunSummary::read,
                    parameters))
        : List.of();
  }

  private interface Question<T> {
    T ask(Database database) throws SQLException;
  }

  @CanIgnoreReturnValue
  private <T> T ask(Question<T> question) {
    Path file = store.folder().resolve("history.duckdb");
    synchronized (IN_THIS_PROCESS) {
      try (Database database = Database.open(file)) {
        catchUp(database);
        return question.ask(database);
      } catch (SQLException e) {
        String remedy =
            Database.isLocked(e)
                ? "close the program that has it open"
                : "if it is damaged, delete it: it is rebuilt from the run files";
        throw new BenchlineException(file + ": " + e.getMessage() + "; " + remedy, e);
      }
    }
  }

  private void catchUp(Database database) throws SQLException {
    Workspace.recoverAbandoned(store).forEach(warnings);
    Set<String> known = Set.copyOf(database.query("SELECT id FROM runs", row -> row.getString(1)));
    for (String id : store.runIds()) {
      if (!known.contains(id)) {
        try {
          Run run = store.load(id);
          if (run.id().equals(id)) {
            database.add(run);
          } else {
            warnings.accept(
                "runs/"
                    + id
                    + ".json holds the run "
                    + run.id()
                    + "; add it with \"benchline record\" instead");
          }
        } catch (BenchlineException e) {
          warnings.accept("left out of history: " + e.getMessage());
        }
      }
    }
  }
}
