package dev.benchline.runner.build;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.store.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** Hashes files by content. The hashes of compilers and large inputs are kept between jobs. */
final class FileHashes {
  private static final long WORTH_KEEPING_BYTES = 1 << 20;

  /** A file changed within one tick of the file system's clock could change again unnoticed. */
  private static final Duration SETTLED_AGE = Duration.ofSeconds(2);

  private final Cache cache;

  FileHashes(Cache cache) {
    this.cache = cache;
  }

  String of(Path file) {
    try {
      Map<String, Object> stat =
          new TreeMap<>(Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime"));
      if (Files.size(file) < WORTH_KEEPING_BYTES) {
        return read(file);
      }
      Path kept = cache.location("hashes", Hashes.of(file.toRealPath(), stat));
      String known = new InputFile(kept).beginning(100);
      if (Attachment.isHash(known)) {
        return known;
      }
      Instant changed = ((FileTime) requireNonNull(stat.get("ctime"))).toInstant();
      boolean settled = changed.plus(SETTLED_AGE).isBefore(Instant.now());
      String hash = read(file);
      if (settled) {
        AtomicFiles.write(kept, out -> out.write(hash.getBytes(US_ASCII)));
      }
      return hash;
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  private static String read(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }
}
