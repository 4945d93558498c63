package dev.benchline.core.store;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.UUID;

/** Writes files so that a crash or a full disk never leaves half of one. */
@Internal
public final class AtomicFiles {
  /** The start of the name of a file that is still being written. */
  public static final String PARTIAL = ".partial-";

  private AtomicFiles() {}

  /** Writes to a stream that it leaves open. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Makes a file that is not there yet. */
  public interface Maker {
    void make(Path file) throws IOException;
  }

  /** Replaces {@code target}, and returns once the content is on the disk. */
  public static void write(Path target, Content content) {
    make(
        target,
        partial -> {
          try (OutputStream out =
              new BufferedOutputStream(
                  Files.newOutputStream(partial, StandardOpenOption.CREATE_NEW))) {
            keepPermissions(target, partial);
            content.writeTo(out);
          }
        });
  }

  /** As {@link #write}, for what needs a file's name. That name keeps the target's {@code .gz}. */
  public static void make(Path target, Maker maker) {
    Path folder = requireNonNull(target.toAbsolutePath().getParent());
    Path partial =
        folder.resolve(
            PARTIAL
                + UUID.randomUUID()
                + (target.toString().toLowerCase(Locale.ROOT).endsWith(".gz") ? ".gz" : ""));
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      maker.make(partial);
      flush(partial);
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      // The new name is on the disk only once its folder is.
      flush(folder);
    } catch (IOException e) {
      throw new BenchlineException(
          "cannot write " + target + ": " + BenchlineException.describe(e), e);
    } finally {
      partial.toFile().delete();
    }
  }

  private static void keepPermissions(Path earlier, Path file) throws IOException {
    if (Files.isRegularFile(earlier)
        && !Files.getPosixFilePermissions(earlier).equals(Files.getPosixFilePermissions(file))) {
      Files.setPosixFilePermissions(file, Files.getPosixFilePermissions(earlier));
    }
  }

  private static void flush(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
