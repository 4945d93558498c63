package dev.benchline.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.plugin.InputPaths;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunFile;
import dev.benchline.core.result.RunJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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

    // A folder that already holds the user's files must not be hidden from git.
    if (InputPaths.namesIn(folder).findAny().isEmpty()) {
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
    run.attachments().forEach(this::saveAttachment);
    if (!holds(run.id())) {
      Run bare = run.toBuilder().attachments(List.of()).build();
      AtomicFiles.write(runFile(run.id()), out -> RunFile.write(bare, out));
    }
  }

  private void saveAttachment(Attachment attachment) {
    Path file = attachmentFile(attachment.hash());
    if (!Files.exists(file)) {
      AtomicFiles.write(file, out -> out.write(attachment.gzip()));
    }
  }

  /** Reads a run without its attachments. */
  public Run load(String runId) {
    return RunJson.read(new InputFile(runFile(runId)).json());
  }

  /** Reads a run without its measurements, which is quick. */
  @Internal
  public Run loadHeader(String runId) {
    return RunJson.readHeader(new InputFile(runFile(runId)));
  }

  /** Deletes a run's file for good. */
  @Internal
  public void delete(String runId) {
    Workspace.delete(runFile(runId));
  }

  /** Adds a {@link Ruling}, dated after all others even if the clock says otherwise. */
  public void decide(String kind, List<String> subjects, String revision, String note) {
    create();
    Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
    Instant made =
        rulings().stream()
            .map(earlier -> earlier.made().plusMillis(1))
            .reduce(now, Comparators::max);
    Ruling ruling = new Ruling(kind, made, subjects, revision, note);
    byte[] json = (ruling.toJson() + "\n").getBytes(UTF_8);
    String name = Hashing.sha256().hashBytes(json).toString().substring(0, 16) + JSON;
    AtomicFiles.write(folder.resolve("decisions").resolve(name), out -> out.write(json));
  }

  /** Oldest first. */
  public List<Ruling> rulings() {
    Path decisions = folder.resolve("decisions");
    return namesIn(decisions).stream()
        .map(name -> Ruling.read(new InputFile(decisions.resolve(name + JSON)).json()))
        .sorted(comparing(Ruling::made))
        .toList();
  }

  /** The ids of the runs that are left out of history. */
  public Set<String> forgotten() {
    Set<String> forgotten = new HashSet<>();
    for (Ruling ruling : rulings()) {
      if (ruling.kind().equals(Ruling.FORGET)) {
        forgotten.addAll(ruling.subjects());
      } else if (ruling.kind().equals(Ruling.RECALL)) {
        ruling.subjects().forEach(forgotten::remove);
      }
    }
    return forgotten;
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
    return namesIn(runs());
  }

  private static List<String> namesIn(Path folder) {
    return InputPaths.namesIn(folder)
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
