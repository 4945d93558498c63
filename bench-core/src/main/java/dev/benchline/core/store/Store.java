package dev.benchline.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunFile;
import dev.benchline.core.result.RunJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The folder that holds run files, their attachments, the database and the caches. */
public final class Store {
  private static final int VERSION = 1;
  private static final String JSON = ".json";

  private final Path folder;

  /** Touches nothing: the folder is made when something is first put into it. */
  public Store(Path folder) {
    this.folder = folder.toAbsolutePath().normalize();
  }

  public Path folder() {
    return folder;
  }

  /**
   * Whether the store has been made.
   *
   * @throws BenchlineException if a newer Benchline made it
   */
  public boolean exists() {
    Path marker = folder.resolve("store.json");
    if (!Files.exists(marker)) {
      return Files.isDirectory(runs());
    } else if (new InputFile(marker).json().integer("version") > VERSION) {
      throw new BenchlineException(
          folder + ": made by a newer Benchline; upgrade, or name another with --store");
    }
    return true;
  }

  /** Makes the store if it is not there. */
  @Internal
  public void create() {
    if (exists()) {
      return;
    }
    String[] others = folder.toFile().list();
    // A folder that already holds the user's files must not be hidden from git.
    if (others == null || others.length == 0) {
      AtomicFiles.write(folder.resolve(".gitignore"), out -> out.write("*\n".getBytes(UTF_8)));
    }
    byte[] marker = ("{\"version\": " + VERSION + "}\n").getBytes(UTF_8);
    AtomicFiles.write(folder.resolve("store.json"), out -> out.write(marker));
  }

  public boolean holds(String runId) {
    return Files.exists(runFile(runId));
  }

  /** Writes a run's file and attachments, unless the store has that run already. */
  public void save(Run run) {
    create();
    run.attachments().forEach(this::save);
    if (!holds(run.id())) {
      Run bare = run.toBuilder().attachments(List.of()).build();
      AtomicFiles.write(runFile(run.id()), out -> RunFile.write(bare, out));
    }
  }

  private void save(Attachment attachment) {
    Path file = attachmentFile(attachment.hash());
    if (!Files.exists(file)) {
      AtomicFiles.write(file, out -> out.write(attachment.gzip()));
    }
  }

  /** Reads a run without its attachments. */
  public Run load(String runId) {
    return RunJson.read(new InputFile(runFile(runId)).json());
  }

  public Optional<Attachment> attachment(String hash) {
    if (!Attachment.isHash(hash) || !Files.exists(attachmentFile(hash))) {
      return Optional.empty();
    }
    try {
      return Optional.of(Attachment.packed(hash, Files.readAllBytes(attachmentFile(hash))));
    } catch (IOException e) {
      throw BenchlineException.about(attachmentFile(hash), e);
    }
  }

  /** The ids of all stored runs, sorted. */
  public List<String> runIds() {
    String[] names = requireNonNullElse(runs().toFile().list(), new String[0]);
    return Stream.of(names)
        .filter(name -> name.endsWith(JSON))
        .map(name -> name.substring(0, name.length() - JSON.length()))
        .sorted()
        .toList();
  }

  private Path runs() {
    return folder.resolve("runs");
  }

  private Path runFile(String runId) {
    return runs().resolve(runId + JSON);
  }

  private Path attachmentFile(String hash) {
    return folder.resolve("attachments").resolve(hash + ".gz");
  }
}
