package dev.benchline.runner.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Shard;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A sharded command and all that its tasks write, in a folder of a store that every node can reach.
 */
public final class Submission {
  private static final String FORMAT_KEY = "benchlineSubmission";
  private static final int VERSION = 1;
  private static final String DESCRIPTION = "submission.json";
  private static final String CLUSTERS = "clusters";

  private final Store store;
  private final String id;
  private final Description described;

  private record Description(
      int shards, String folder, List<String> command, List<String> sbatch) {}

  private Submission(Store store, String id) {
    this.store = store;
    this.id = id;
    JsonFields json = new InputFile(folder().resolve(DESCRIPTION)).json();
    json.requireVersion(FORMAT_KEY, VERSION);

    described = json.as(Description.class);
    if (described.command.size() < 2) {
      throw json.error("\"command\" needs a program and its command");
    }
  }

  /**
   * Writes a new one, for {@link Cluster#collect} to submit.
   *
   * @param command the path of {@code benchline}, {@code run} or {@code ab}, and its arguments, for
   *     the working folder
   */
  public static Submission create(
      Store store, Path workingFolder, List<String> command, int shards, SlurmOptions options) {
    String id = UUID.randomUUID().toString().substring(0, 8);
    ObjectNode json =
        Json.of(
                new Description(
                    new Shard(1, shards).count(), workingFolder.toString(), command, options.words))
            .put(FORMAT_KEY, VERSION);
    store.create();
    Path folder = parent(store).resolve(id);
    AtomicFiles.write(
        folder.resolve("task.sh"),
        out -> Resources.copy(Resources.getResource(Submission.class, "task.sh"), out));
    folder.resolve("results").toFile().mkdir();
    // The command may hold a secret, which its tasks need as it is.
    AtomicFiles.make(
        folder.resolve(DESCRIPTION),
        file ->
            Files.writeString(
                Files.createFile(
                    file,
                    PosixFilePermissions.asFileAttribute(
                        PosixFilePermissions.fromString("rw-------"))),
                json.toString()));
    return new Submission(store, id);
  }

  /** One that was made earlier and has not been {@linkplain #discard discarded}. */
  public static Submission find(Store store, String id) {
    List<String> ids =
        InputPaths.namesIn(parent(store))
            .filter(name -> Files.exists(parent(store).resolve(name).resolve(DESCRIPTION)))
            .toList();
    if (!ids.contains(id)) {
      throw new BenchlineException(
          "no submission "
              + id
              + " in "
              + store.folder()
              + "; "
              + (ids.isEmpty()
                  ? "it has none left to collect"
                  : "it has " + String.join(", ", ids)));
    }
    return new Submission(store, id);
  }

  public String id() {
    return id;
  }

  /** {@code run} or {@code ab}. */
  public String commandName() {
    return described.command.get(1);
  }

  /** Deletes its results and logs. Call this once they are kept elsewhere. */
  public void discard() {
    Workspace.delete(folder());
  }

  Store store() {
    return store;
  }

  List<Shard> shards() {
    return IntStream.rangeClosed(1, described.shards)
        .mapToObj(index -> new Shard(index, described.shards))
        .toList();
  }

  /** Tasks are found by it, so none is overlooked whenever their submitter dies. */
  String jobName() {
    return "benchline-" + id;
  }

  /** Those that Slurm has said its tasks are on; none for the local one. */
  List<String> clusters() {
    Path file = folder().resolve(CLUSTERS);
    return Files.exists(file) ? SourceText.read(file).lines().toList() : List.of();
  }

  void addCluster(String name) {
    String all =
        Stream.concat(clusters().stream(), Stream.of(name)).distinct().collect(joining("\n"));
    AtomicFiles.write(folder().resolve(CLUSTERS), out -> out.write(all.getBytes(UTF_8)));
  }

  /** For {@code sbatch}, where the last of two equal options counts. */
  List<String> sbatchArguments(SlurmOptions more) {
    return ImmutableList.<String>builder()
        .add("--nodes=1", "--ntasks=1")
        .addAll(described.sbatch)
        .addAll(more.words)
        .add(
            "--job-name=" + jobName(),
            "--output=" + folder().toString().replace("%", "%%") + "/shard-%a.log",
            "--open-mode=append")
        .add(
            folder().resolve("task.sh").toString(),
            results().toString(),
            store.folder().resolve("nodes").toString())
        .add(Integer.toString(described.shards), described.folder)
        .addAll(described.command)
        .build();
  }

  Path result(Shard shard) {
    return results().resolve("shard-" + shard.index() + ".json");
  }

  /** What a task that was stopped had finished. */
  Path unfinishedResult(Shard shard) {
    return results().resolve("shard-" + shard.index() + ".unfinished.json");
  }

  /** Exists if Benchline ran and could not do the job, which it would fail to do again. */
  Path refusal(Shard shard) {
    return results().resolve("shard-" + shard.index() + ".refused");
  }

  Path log(Shard shard) {
    return folder().resolve("shard-" + shard.index() + ".log");
  }

  private Path results() {
    return folder().resolve("results");
  }

  private Path folder() {
    return parent(store).resolve(id);
  }

  private static Path parent(Store store) {
    return store.folder().resolve("slurm");
  }
}
