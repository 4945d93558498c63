package dev.benchline.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunFile;
import dev.benchline.core.result.RunJson;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A run in progress. Each line is a run file of its own that holds one finished step, so a crash
 * costs at most the line that was being written.
 */
@Internal
public final class Journal {
  private final Path file;

  public Journal(Workspace workspace) {
    this.file = workspace.journalFile();
  }

  public void append(Run step) {
    // A stream and not a channel, which an interrupt would close in the middle of the line.
    try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
      RunFile.write(step, out);
      out.getFD().sync();
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  /** Call this once the whole run is stored. */
  public void discard() {
    Workspace.delete(file);
  }

  /** Stores what a dead job had finished as an interrupted run, and says so. */
  static Optional<String> seal(Path file, Store store) throws IOException {
    List<Run> steps = new ArrayList<>();
    if (Files.exists(file)) {
      String text = new String(Files.readAllBytes(file), UTF_8);
      for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
        steps.add(RunJson.read(new JsonFields(Json.MAPPER.readTree(line), file.toString())));
      }
    }
    Optional<String> note = Optional.empty();
    if (!steps.isEmpty() && !store.holds(steps.get(0).id())) {
      Run run =
          steps.get(steps.size() - 1).toBuilder()
              .interrupted(true)
              .measurements(steps.stream().flatMap(step -> step.measurements().stream()).toList())
              .attachments(steps.stream().flatMap(step -> step.attachments().stream()).toList())
              .build();
      store.save(run);
      note =
          Optional.of(
              "run " + run.id() + " was interrupted; what it had finished is now in history");
    }
    Files.deleteIfExists(file);
    return note;
  }
}
