package dev.benchline.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunJson;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * A job in progress. Each line is a run file or an {@code ab} result of its own that holds one
 * finished step, so a crash costs at most the line that was being written.
 */
@Internal
public final class Journal {
  private final Path file;
  private final Consumer<String> warnings;
  private boolean warned;

  public Journal(Workspace workspace, Consumer<String> warnings) {
    this.warnings = warnings;
    this.file = workspace.journalFile();
  }

  public void append(Run step) {
    append(RunJson.write(step));
  }

  /** A failed write matters only if the job then crashes, so the job goes on. */
  public void append(JsonNode step) {
    // A stream and not a channel, which an interrupt would close in the middle of the line.
    try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
      // The line before may have been cut short.
      out.write(("\n" + step + "\n").getBytes(UTF_8));
      out.getFD().sync();
    } catch (IOException e) {
      if (!warned) {
        warnings.accept(
            "a crash would now lose what is measured: " + BenchlineException.describe(e));
      }
      warned = true;
    }
  }

  /** Call this once the whole result is stored. */
  public void discard() {
    Workspace.delete(file);
  }
}
