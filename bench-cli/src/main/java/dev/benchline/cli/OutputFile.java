package dev.benchline.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.store.AtomicFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A file that the user asked for. It is checked before the work, which may take hours. */
final class OutputFile {
  private final Path path;

  OutputFile(Path path) {
    this.path = path;
    if (Files.isDirectory(path)) {
      throw new BenchlineException(path + ": a folder; name a file to write");
    }
    try {
      MoreFiles.createParentDirectories(path);
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
    if (!Files.isWritable(
        Files.exists(path) ? path : requireNonNull(path.toAbsolutePath().getParent()))) {
      throw new BenchlineException(path + ": permission denied");
    }
  }

  static Optional<OutputFile> ifNamed(@Nullable Path path) {
    return Optional.ofNullable(path).map(OutputFile::new);
  }

  /** Compresses if the name ends in {@code .gz}, as reading expects. */
  void write(AtomicFiles.Content content) {
    try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(path));
        OutputStream out = new InputFile(path).isGzip() ? new GZIPOutputStream(file) : file) {
      content.writeTo(out);
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
  }
}
