package dev.benchline.runner.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.BenchlineException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Numbered locks in one file, shared among processes. The system drops them when their holder dies,
 * so none is ever stale.
 */
public final class Locks {
  /** Closing any channel to a file drops all this process's locks on it, so each stays open. */
  private static final Map<Object, FileChannel> CHANNELS = new HashMap<>();

  private final FileChannel channel;

  /** Locks that are held until this is closed. */
  public record Held(List<FileLock> locks) implements AutoCloseable {
    @Override
    public void close() {
      try {
        for (FileLock lock : locks) {
          lock.release();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Makes the file if it is missing, so that every user can lock it. */
  public Locks(Path file) throws IOException {
    synchronized (CHANNELS) {
      if (file.toFile().createNewFile()) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
      }
      Object identity =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
              .fileKey();
      FileChannel open = CHANNELS.get(identity);
      if (open == null || !open.isOpen()) {
        open =
            FileChannel.open(
                file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
        CHANNELS.put(identity, open);
      }
      channel = open;
    }
  }

  /** The number of the lock for a name, clear of the small numbers that processors have. */
  public static long numberOf(String name) {
    return (1L << 20) + (Hashing.sha256().hashString(name, UTF_8).asLong() >>> 24);
  }

  /** Takes all of the locks or none, so that two holders never wait for each other. */
  public Optional<Held> tryHold(Collection<Long> numbers, boolean shared) {
    Held held = new Held(new ArrayList<>());
    try {
      for (long number : numbers) {
        FileLock lock = channel.tryLock(number, 1, shared);
        if (lock == null) {
          break;
        }
        held.locks.add(lock);
      }
    } catch (OverlappingFileLockException heldByAnotherThread) {
      // It is waited for like one of another process.
    } catch (IOException e) {
      throw new BenchlineException("cannot lock a file: " + BenchlineException.describe(e), e);
    }
    if (held.locks.size() == numbers.size()) {
      return Optional.of(held);
    }
    held.close();
    return Optional.empty();
  }

  /** Waits for the locks. {@code waiting} runs once if there is a wait. */
  public Held hold(
      Collection<Long> numbers, boolean shared, ProcessSupervisor processes, Runnable waiting) {
    Optional<Held> held = tryHold(numbers, shared);
    if (held.isEmpty()) {
      waiting.run();
    }
    try (Heartbeat.Wait forLock = processes.awaiting("another Benchline")) {
      while (held.isEmpty()) {
        processes.throwIfCancelled();
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
        held = tryHold(numbers, shared);
      }
    }
    return held.get();
  }
}
