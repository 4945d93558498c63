package dev.benchline.runner.build;

import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Folders in the store, each made once and then never changed. */
public final class Cache {
  private final Path folder;
  private final Path temporary;
  private final Workspace workspace;
  private final Once<Path, Path> entries = new Once<>();

  Cache(Store store, Workspace workspace) {
    this.folder = store.folder().resolve("cache");
    this.temporary = workspace.newPath("uncached");
    this.workspace = workspace;
  }

  public Path location(String kind, String key) {
    return folder.resolve(kind).resolve(key.substring(0, 32));
  }

  /**
   * The entry's folder, made now if it is missing or damaged. A failure is remembered for this job
   * only.
   */
  public Path get(String kind, String key, Tools.Maker maker) throws BenchmarkFailure {
    Path entry = location(kind, key);
    return entries.get(entry, () -> fetch(entry, maker));
  }

  /**
   * As {@link #get}, for what depends on more than its key covers. It is deleted when the job ends.
   */
  public Path forThisJob(String key, Tools.Maker maker) throws BenchmarkFailure {
    Path entry = temporary.resolve(key.substring(0, 32));
    return entries.get(entry, () -> fetch(entry, maker));
  }

  private Path fetch(Path entry, Tools.Maker maker) throws BenchmarkFailure {
    if (Contents.isWhole(entry)) {
      entry.toFile().setLastModified(System.currentTimeMillis());
      return entry;
    }
    Path partial = workspace.newPath("cache");
    try {
      maker.make(Files.createDirectory(partial));
      Contents.write(partial);
      MoreFiles.createParentDirectories(entry);
      if (Files.exists(entry) && !Contents.isWhole(entry)) {
        Files.move(entry, workspace.newPath("damaged"), StandardCopyOption.ATOMIC_MOVE);
      }
      Files.move(partial, entry, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Another process may have made the same entry meanwhile.
      if (!Contents.isWhole(entry)) {
        throw BenchlineException.about(entry, e);
      }
    } finally {
      Workspace.delete(partial);
    }
    return entry;
  }
}
