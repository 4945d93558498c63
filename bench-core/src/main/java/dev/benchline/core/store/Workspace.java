package dev.benchline.core.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.file.InputPaths;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/**
 * A folder in the store for one job in progress: its journal and its temporary files. The job holds
 * a lock on it, which the system drops however the process dies; so others can tell an abandoned
 * workspace, and clear up after it.
 */
@Internal
public final class Workspace implements AutoCloseable {
  /** Closing any channel to a file drops all of this process's locks on it, so never open two. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private static final Pattern OWN_NAME =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final Path folder;
  private final FileChannel lock;
  private final AtomicLong names = new AtomicLong();

  private Workspace(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  public static Workspace create(Store store) {
    store.create();
    Path folder = parent(store).resolve(UUID.randomUUID().toString());
    try {
      Files.createDirectories(parent(store));
      // The lock comes first, so that nobody sees the folder without it.
      Workspace workspace = claim(folder).orElseThrow();
      Files.createDirectory(folder);
      return workspace;
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    }
  }

  /** Seals the journals of jobs that died, and deletes their temporary files. Returns warnings. */
  static List<String> recoverAbandoned(Store store) {
    List<String> warnings = new ArrayList<>();
    for (Path folder : allIn(store)) {
      try (Workspace abandoned = claim(folder).orElse(null)) {
        if (abandoned != null) {
          JournalRecovery.seal(abandoned.journalFile(), store).ifPresent(warnings::add);
        }
      } catch (IOException | BenchlineException e) {
        warnings.add("could not recover the interrupted job in " + folder + ": " + e.getMessage());
      }
    }
    return warnings;
  }

  /** Whether a job is in progress. */
  public static boolean isInUse(Store store) {
    store.recover();
    return !allIn(store).isEmpty();
  }

  /** A store of an earlier release may share its folder with the user's files. */
  private static List<Path> allIn(Store store) {
    return InputPaths.namesIn(parent(store))
        .filter(OWN_NAME.asMatchPredicate())
        .map(parent(store)::resolve)
        .filter(Files::isDirectory)
        .toList();
  }

  private static Optional<Workspace> claim(Path folder) throws IOException {
    if (!HELD_HERE.add(folder)) {
      return Optional.empty();
    }
    try {
      FileChannel lock =
          FileChannel.open(lockFile(folder), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() != null) {
        return Optional.of(new Workspace(folder, lock));
      }
      lock.close();
    } catch (IOException e) {
      HELD_HERE.remove(folder);
      throw e;
    }
    HELD_HERE.remove(folder);
    return Optional.empty();
  }

  /** A path in the workspace that nothing has used. */
  public Path newPath(String purpose) {
    return folder.resolve(names.incrementAndGet() + "-" + purpose);
  }

  Path journalFile() {
    return folder.resolve("journal.jsonl");
  }

  /** Deletes a file or folder, if it is there. */
  public static void delete(Path path) {
    try {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        unlock(path);
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
  }

  /**
   * Go's module cache has folders that cannot be written, and an overlay leaves one that cannot be
   * read.
   */
  private static void unlock(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      if (!Files.isWritable(path)) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      }
      for (Path child : MoreFiles.listFiles(path)) {
        unlock(child);
      }
    }
  }

  /** Deletes the workspace, unless it holds a journal that has not been sealed. */
  @Override
  public void close() {
    try (lock) {
      if (!Files.exists(journalFile())) {
        delete(folder);
        Files.deleteIfExists(lockFile(folder));
      }
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    } finally {
      HELD_HERE.remove(folder);
    }
  }

  private static Path parent(Store store) {
    return store.folder().resolve("work");
  }

  private static Path lockFile(Path folder) {
    return folder.resolveSibling(folder.getFileName() + ".lock");
  }
}
