package dev.benchline.runner.source;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.EscapedProcesses;
import dev.benchline.runner.exec.Heartbeat;
import dev.benchline.runner.exec.Locks;
import dev.benchline.runner.exec.ProcessSupervisor;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * Gives a job folders for its trees, and takes them away without making it wait. A folder is held
 * by a lock, which the system drops however the job dies, so the next job can sweep it up.
 */
final class TreeFolders {
  private static final String ID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
  private static final Pattern OUTSIDE = Pattern.compile("benchline-" + ID);
  private static final Pattern DISCARDED = Pattern.compile("benchline-" + ID + "\\.discarded");
  private static final Pattern SLOT = Pattern.compile("\\d{4}");
  private static final String LOCK = "lock";

  /** Some builds leave folders that cannot be written, as Go's module cache is. */
  private static final String DELETE =
      "for tree; do nice rm -rf \"$tree\" || { find \"$tree\" -type d -exec chmod u+rwx {} \\; ; rm -rf \"$tree\"; }; done";

  /** Small trees are gone by then, so most jobs leave nothing behind. */
  private static final Duration PATIENCE = Duration.ofMillis(200);

  private static final Duration LONGEST_SWEEP = Duration.ofHours(1);

  /** Closing any channel to a file drops this process's locks on it, so none is opened twice. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final JobContext job;
  private final Path inStore;
  private final Path temporary;
  private final List<Path> owned = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();

  TreeFolders(JobContext job) {
    this.job = job;
    this.inStore = job.store().folder().resolve("cache/trees");
    this.temporary =
        job.environment()
            .folder()
            .resolve(
                job.environment()
                    .variable("TMPDIR")
                    .filter(name -> !name.isEmpty())
                    .orElse("/tmp"));
    sweep();
    job.onClose(this::discardAll);
  }

  /**
   * An empty folder. All have paths of one length and depth, and the same side of the same command
   * gets the same path each time, for the sake of compiler caches.
   */
  synchronized Path inStore() {
    for (int number = 1; ; number++) {
      Path slot = inStore.resolve(String.format(Locale.ROOT, "%04d", number));
      Optional<Locks.Held> claim = job.tryClaim(slot);
      if (claim.isPresent()) {
        releases.add(claim.get()::close);
        delete(List.of(slot), LONGEST_SWEEP);
        owned.add(slot);
        return slot;
      }
    }
  }

  /**
   * An empty folder outside the project. Cargo, Go and pytest take settings from the folders above
   * their own, which in the store would be the working tree's.
   */
  synchronized Path outside() {
    Path folder = temporary.resolve("benchline-" + UUID.randomUUID());
    HELD_HERE.add(folder);
    try {
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      owned.add(folder);
      // The file gets its name only once it is locked, so that no sweep can take it first.
      Path unnamed = folder.resolve(LOCK + ".new");
      FileChannel lock =
          FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
      releases.add(() -> IOUtils.closeQuietly(lock));
      lock.lock();
      Files.move(unnamed, folder.resolve(LOCK));
      return folder;
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    }
  }

  /** It also waits for what earlier jobs are still deleting, which would disturb a measurement. */
  private void sweep() {
    for (Path slot : named(inStore, SLOT)) {
      job.tryClaim(slot)
          .ifPresent(
              claim -> {
                try (claim) {
                  delete(List.of(slot), LONGEST_SWEEP);
                }
              });
    }
    delete(
        Stream.of(named(inStore, DISCARDED), named(temporary, DISCARDED), named(temporary, OUTSIDE))
            .flatMap(List::stream)
            .filter(TreeFolders::isAbandoned)
            .toList(),
        LONGEST_SWEEP);
  }

  private static List<Path> named(Path parent, Pattern name) {
    return InputPaths.namesIn(parent).filter(name.asMatchPredicate()).map(parent::resolve).toList();
  }

  private static boolean isAbandoned(Path folder) {
    if (!HELD_HERE.add(folder)) {
      return false;
    }
    try {
      if (!Files.getOwner(folder, NOFOLLOW_LINKS)
          .equals(Files.getOwner(Path.of("/proc/self/fd")))) {
        return false;
      } else if (DISCARDED.matcher(String.valueOf(folder.getFileName())).matches()) {
        return true;
      }
      try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
        return lock.tryLock() != null;
      }
    } catch (IOException goneOrNotYetLocked) {
      return false;
    } finally {
      HELD_HERE.remove(folder);
    }
  }

  private synchronized void discardAll() {
    List<Path> discarded = new ArrayList<>();
    for (Path folder : owned) {
      Path renamed = folder.resolveSibling("benchline-" + UUID.randomUUID() + ".discarded");
      if (folder.toFile().renameTo(renamed.toFile())) {
        discarded.add(renamed);
      }
    }
    releases.forEach(Runnable::run);
    owned.forEach(HELD_HERE::remove);
    delete(discarded, PATIENCE);
  }

  private void delete(List<Path> folders, Duration patience) {
    List<String> present = folders.stream().filter(Files::exists).map(Path::toString).toList();
    if (!present.isEmpty()) {
      try (Heartbeat.Wait waiting = job.processes().awaiting("old trees to be deleted")) {
        ProcessSupervisor.askToEnd(
            EscapedProcesses.startDetached(job.executor(), DELETE, present), patience);
      } catch (IOException e) {
        throw BenchlineException.about(folders.get(0), e);
      }
    }
  }
}
