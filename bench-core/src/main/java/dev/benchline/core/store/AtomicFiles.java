package dev.benchline.core.store;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes files so that a crash or a full disk never leaves half of one. */
@Internal
public final class AtomicFiles {
  private AtomicFiles() {}

  /** Writes to a stream that it leaves open. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Replaces {@code target}, and returns once the content is on the disk. */
  public static void write(Path target, Content content) {
    Path partial = target.resolveSibling(".partial-" + UUID.randomUUID());
    try {
      Files.createDirectories(target.toAbsolutePath().getParent());
      try (FileChannel file =
          FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file));
        content.writeTo(out);
        out.flush();
        file.force(false);
      }
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      // The new name is on the disk only once its folder is.
      try (FileChannel folder = FileChannel.open(target.toAbsolutePath().getParent())) {
        folder.force(true);
      }
    } catch (IOException e) {
      partial.toFile().delete();
      throw new BenchlineException(
          "cannot write " + target + ": " + BenchlineException.describe(e), e);
    }
  }
}
