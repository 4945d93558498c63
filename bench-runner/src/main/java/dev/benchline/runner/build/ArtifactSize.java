package dev.benchline.runner.build;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The size of a compiled program. */
final class ArtifactSize {
  /** The start of a 64-bit little-endian ELF file. */
  private static final byte[] ELF = {0x7f, 'E', 'L', 'F', 2, 1};

  private static final int HEADERS_BYTES = 1 << 14;
  private static final int LOADABLE = 1;

  private ArtifactSize() {}

  /**
   * For an executable, the bytes that are loaded. Its file is padded to whole pages, so one more
   * instruction could pass for a confirmed regression of several percent.
   */
  static long of(Path artifact) {
    try {
      byte[] start = MoreFiles.asByteSource(artifact).slice(0, HEADERS_BYTES).read();
      boolean isElf = start.length >= 64 && Arrays.equals(start, 0, ELF.length, ELF, 0, ELF.length);
      long loaded = isElf ? loadedBytes(ByteBuffer.wrap(start).order(LITTLE_ENDIAN)) : 0;
      return loaded > 0 ? loaded : Files.size(artifact);
    } catch (IOException e) {
      throw BenchlineException.about(artifact, e);
    }
  }

  /** Sums {@code p_filesz} over the program headers; 0 if they are not at the start of the file. */
  private static long loadedBytes(ByteBuffer elf) {
    long table = elf.getLong(32);
    int headerBytes = Short.toUnsignedInt(elf.getShort(54));
    int count = Short.toUnsignedInt(elf.getShort(56));
    if (table < 0 || headerBytes < 40 || table > elf.limit() - (long) count * headerBytes) {
      return 0;
    }
    return IntStream.range(0, count)
        .map(i -> (int) table + i * headerBytes)
        .filter(header -> elf.getInt(header) == LOADABLE)
        .mapToLong(header -> elf.getLong(header + 32))
        .sum();
  }
}
