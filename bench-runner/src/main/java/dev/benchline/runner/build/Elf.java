package dev.benchline.runner.build;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Reads the headers of 64-bit little-endian ELF files. */
public final class Elf {
  private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F'};
  private static final int LOADED = 1;
  private static final int NOTE = 7;
  private static final int NO_BITS = 8;
  private static final int ALLOCATED = 2;

  private Elf() {}

  public static boolean isElf(Path file) {
    try {
      return Files.isRegularFile(file)
          && Arrays.equals(MoreFiles.asByteSource(file).slice(0, MAGIC.length).read(), MAGIC);
    } catch (IOException unreadable) {
      return false;
    }
  }

  /**
   * A hash of the code and data that are loaded, without the build id and the debug information. It
   * is the same for two builds in different folders whose paths have one length.
   *
   * @param folder where it was built
   */
  public static String codeHash(Path file, Path folder) {
    ByteSource bytes = MoreFiles.asByteSource(file);
    try {
      Hasher hash = Hashing.sha256().newHasher();
      for (ByteSource section : loadedSections(bytes)) {
        hash.putString(
            section
                .asCharSource(ISO_8859_1)
                .read()
                .replace(new String(folder.toString().getBytes(UTF_8), ISO_8859_1), ""),
            ISO_8859_1);
      }
      return hash.hash().toString();
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  /** The whole file, if it has no table of sections that can be read. */
  private static List<ByteSource> loadedSections(ByteSource elf) throws IOException {
    ByteBuffer header = ByteBuffer.wrap(elf.slice(0, 64).read()).order(LITTLE_ENDIAN);
    if (header.limit() < 64
        || header.get(4) != 2
        || header.get(5) != 1
        || header.getLong(40) <= 0) {
      return List.of(elf);
    }
    ByteBuffer table =
        ByteBuffer.wrap(
                elf.slice(header.getLong(40), 64L * Short.toUnsignedInt(header.getShort(60)))
                    .read())
            .order(LITTLE_ENDIAN);
    List<ByteSource> sections =
        IntStream.range(0, table.limit() / 64)
            .map(index -> 64 * index)
            .filter(
                at ->
                    table.getInt(at + 4) != NOTE
                        && table.getInt(at + 4) != NO_BITS
                        && (table.getLong(at + 8) & ALLOCATED) != 0
                        && table.getLong(at + 24) >= 0
                        && table.getLong(at + 32) > 0)
            .mapToObj(at -> elf.slice(table.getLong(at + 24), table.getLong(at + 32)))
            .toList();
    return sections.isEmpty() ? List.of(elf) : sections;
  }

  /** Whether a text is among the code and data that are loaded. */
  public static boolean holdsText(Path file, String text) {
    try {
      for (ByteSource section : loadedSections(MoreFiles.asByteSource(file))) {
        if (section.asCharSource(ISO_8859_1).read().contains(text)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  /** Gives the address at which each offset into the file is loaded, as its symbols have it. */
  public static LongUnaryOperator addresses(Path file) {
    NavigableMap<Long, Long> shifts = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));
    try {
      ByteSource elf = MoreFiles.asByteSource(file);
      ByteBuffer header = ByteBuffer.wrap(elf.slice(0, 64).read()).order(LITTLE_ENDIAN);
      if (isElf(file) && header.limit() == 64 && header.get(4) == 2 && header.getLong(32) > 0) {
        ByteBuffer table =
            ByteBuffer.wrap(
                    elf.slice(header.getLong(32), 56L * Short.toUnsignedInt(header.getShort(56)))
                        .read())
                .order(LITTLE_ENDIAN);
        for (int at = 0; at + 56 <= table.limit(); at += 56) {
          if (table.getInt(at) == LOADED) {
            shifts.put(table.getLong(at + 8), table.getLong(at + 16) - table.getLong(at + 8));
          }
        }
      }
    } catch (IOException gone) {
      return offset -> offset;
    }
    return offset -> offset + requireNonNull(shifts.floorEntry(offset)).getValue();
  }
}
