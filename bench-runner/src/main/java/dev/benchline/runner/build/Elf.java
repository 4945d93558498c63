package dev.benchline.runner.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSectionHeader;
import net.fornwall.jelf.ElfSegment;

/** What is loaded from an ELF file. */
public final class Elf {
  private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F'};
  private static final long SLICE_BYTES = 1 << 28;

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

    try {
      Hasher hash = Hashing.sha256().newHasher();
      for (ByteSource section : loadedSections(file)) {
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
  private static List<ByteSource> loadedSections(Path file) throws IOException {
    ByteSource bytes = MoreFiles.asByteSource(file);
    List<ByteSource> sections =
        headers(
                file,
                elf ->
                    IntStream.range(0, elf.e_shnum)
                        .mapToObj(elf::getSection)
                        .map(section -> section.header))
            .stream()
            .filter(Elf::isLoaded)
            .map(section -> bytes.slice(section.sh_offset, section.sh_size))
            .toList();
    return !sections.isEmpty()
        ? sections
        : LongStream.rangeClosed(0, Files.size(file) / SLICE_BYTES)
            .mapToObj(slice -> bytes.slice(slice * SLICE_BYTES, SLICE_BYTES))
            .toList();
  }

  private static boolean isLoaded(ElfSectionHeader section) {
    return section.sh_type != ElfSectionHeader.SHT_NOTE
        && section.sh_type != ElfSectionHeader.SHT_NOBITS
        && (section.sh_flags & ElfSectionHeader.FLAG_ALLOC) != 0
        && section.sh_offset >= 0
        && section.sh_size > 0;
  }

  /** None for a file that is gone, damaged, no ELF file, or over the 2 GiB that can be mapped. */
  private static <T> List<T> headers(Path file, Function<ElfFile, Stream<T>> table) {
    try {
      return table.apply(ElfFile.from(file)).toList();
    } catch (IOException | RuntimeException unreadable) {
      return List.of();
    }
  }

  /** Whether a text is among the code and data that are loaded. */
  public static boolean holdsText(Path file, String text) {
    try {
      for (ByteSource section : loadedSections(file)) {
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
    headers(file, elf -> IntStream.range(0, elf.e_phnum).mapToObj(elf::getProgramHeader)).stream()
        .filter(segment -> segment.p_type == ElfSegment.PT_LOAD)
        .forEach(segment -> shifts.put(segment.p_offset, segment.p_vaddr - segment.p_offset));
    return offset -> offset + requireNonNull(shifts.floorEntry(offset)).getValue();
  }
}
