package dev.benchline.compare.history;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.BenchlineException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Gives one user at a time the store's database, and replaces it if it is damaged. */
final class DatabaseFile {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** A file lock keeps out other processes, but not other threads. */
  private static final Object IN_THIS_PROCESS = new Object();

  private final Path file;
  private final Consumer<String> warnings;

  DatabaseFile(Path store, Consumer<String> warnings) {
    this.file = store.resolve("history.duckdb");
    this.warnings = warnings;
  }

  Instant lastWritten() {
    return Instant.ofEpochMilli(file.toFile().lastModified());
  }

  interface Work<T> {
    T on(Database database) throws SQLException;
  }

  /** {@code work} may be started again, on an empty database. */
  <T> T use(Work<T> work) {
    synchronized (IN_THIS_PROCESS) {
      try {
        return Files.isWritable(file.resolveSibling(".")) ? locked(work) : on(":memory:", work);
      } catch (IOException e) {
        throw BenchlineException.about(file, e);
      } catch (SQLException e) {
        String remedy =
            isHeld(e)
                ? "; close the program that has it open"
                : isFull(e) ? "; make room on the disk" : "";
        throw new BenchlineException(file + ": " + firstLine(e) + remedy, e);
      }
    }
  }

  private <T> T locked(Work<T> work) throws IOException, SQLException {
    try (FileChannel lock =
        FileChannel.open(
            file.resolveSibling("history.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      lock.lock();
      try {
        return patiently(work);
      } catch (SQLException e) {
        if (isHeld(e) || isFull(e) || String.valueOf(e.getMessage()).startsWith("Out of Memory")) {
          throw e;
        }
        warnings.accept(
            file + " is damaged, and is rebuilt from the store's files: " + firstLine(e));
        Files.deleteIfExists(file.resolveSibling(file.getFileName() + ".wal"));
        Files.deleteIfExists(file);
        return patiently(work);
      }
    }
  }

  /** The user's own DuckDB client does not know of our lock, and may have the file open. */
  private <T> T patiently(Work<T> work) throws SQLException {
    Stopwatch waiting = Stopwatch.createStarted();
    while (true) {
      try {
        return on(file.toString(), work);
      } catch (SQLException e) {
        if (!isHeld(e) || waiting.elapsed().compareTo(PATIENCE) > 0) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  private static <T> T on(String location, Work<T> work) throws SQLException {
    try (Database database = Database.open(location)) {
      return work.on(database);
    }
  }

  private static boolean isHeld(SQLException e) {
    return String.valueOf(e.getMessage()).contains("Could not set lock on file");
  }

  private static boolean isFull(SQLException e) {
    return Stream.of("No space left", "quota exceeded", "File too large")
        .anyMatch(String.valueOf(e.getMessage())::contains);
  }

  private static String firstLine(SQLException e) {
    return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
  }
}
