package dev.benchline.cli;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.store.AtomicFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** A file that the user asked for. It is written whole or not at all. */
final class OutputFile {
  private static final int MOST_LINKS = 40;

  private final Path path;
  private final Path target;

  OutputFile(Path path) {
    this.path = path;
    if (Files.isDirectory(path)) {
      throw new BenchlineException(path + ": a folder; name a file to write");
    }
    try {
      this.target = isDevice() ? path : behindLinks(path.toAbsolutePath());
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
    if (Files.exists(target) && !Files.isWritable(target)) {
      throw new BenchlineException(path + ": permission denied");
    } else if (!isDevice() && !Files.isWritable(requireNonNull(target.getParent()))) {
      throw new BenchlineException(path + ": permission denied for its folder");
    }
  }

  /** The last link may lead to a file that is not there yet. */
  private static Path behindLinks(Path path) throws IOException {
    Path file = path;
    for (int link = 0; link < MOST_LINKS && Files.isSymbolicLink(file); link++) {
      file = file.resolveSibling(Files.readSymbolicLink(file));
    }
    Path folder = requireNonNull(file.getParent());
    return (Files.isDirectory(folder) ? folder : Files.createDirectories(folder))
        .toRealPath()
        .resolve(file.getFileName());
  }

  Path path() {
    return path;
  }

  /** Where the content goes. */
  Path target() {
    return target;
  }

  /** Whether it is a pipe, a device or an open stream, which cannot be replaced. */
  boolean isDevice() {
    return path.toAbsolutePath().toString().matches("/dev/(std(out|err)|fd/.*)|/proc/.*")
        || (Files.exists(path) && !Files.isRegularFile(path));
  }

  /** Compresses if the name ends in {@code .gz}, as reading expects. */
  void write(AtomicFiles.Content content) {
    AtomicFiles.Content stored =
        !new InputFile(path).isGzip()
            ? content
            : file -> {
              try (OutputStream out = new GZIPOutputStream(CloseShieldOutputStream.wrap(file))) {
                content.writeTo(out);
              }
            };
    if (!isDevice()) {
      AtomicFiles.write(target, stored);
      return;
    }
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(path, StandardOpenOption.APPEND))) {
      stored.writeTo(out);
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
  }
}
