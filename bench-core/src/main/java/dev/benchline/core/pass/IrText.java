package dev.benchline.core.pass;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.InputFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A function at one point of a compile. It holds where its lines are and not the lines, since dumps
 * outgrow memory.
 *
 * @param firstLine counts from 0
 * @param digest is the same for two texts that differ only in debug information and names
 * @param exactDigest is the same only for two that differ in nothing but indentation
 */
public record IrText(
    Path file, long firstLine, int lineCount, IrSyntax syntax, long digest, long exactDigest) {
  /** Stands for a function that has not been made yet, or has been deleted. */
  public static final IrText ABSENT =
      of(Path.of(""), 0, List.of(), new PatternSyntax("(?!)", "(?!)"));

  public static IrText of(Path file, long firstLine, List<String> lines, IrSyntax syntax) {
    return new IrText(
        file,
        firstLine,
        lines.size(),
        syntax,
        digest(syntax.numbered(syntax.significant(lines))),
        digest(lines));
  }

  /** As {@link #of}, but quick where the lines are those of {@code previous}, as most are. */
  static IrText after(
      @Nullable IrText previous, Path file, long firstLine, List<String> lines, IrSyntax syntax) {
    return previous != null
            && previous.lineCount == lines.size()
            && previous.syntax.equals(syntax)
            && previous.exactDigest == digest(lines)
        ? previous
        : of(file, firstLine, lines, syntax);
  }

  public boolean isAbsent() {
    return lineCount == 0;
  }

  public long digest(boolean exact) {
    return exact ? exactDigest : digest;
  }

  /** Line breaks do not count, since some printers put them where the names' lengths dictate. */
  private static long digest(List<String> lines) {
    StringBuilder text = new StringBuilder();
    lines.forEach(line -> text.append(line.strip()));
    return Hashing.farmHashFingerprint64().hashBytes(text.toString().getBytes(UTF_8)).asLong();
  }

  /** The lines of each text. Each file is read once. */
  public static Map<IrText, List<String>> load(Collection<IrText> texts) {
    Map<IrText, List<String>> lines = new HashMap<>(Map.of(ABSENT, List.of()));
    texts.stream()
        .filter(text -> !text.isAbsent())
        .distinct()
        .sorted(Comparator.comparingLong(IrText::firstLine))
        .collect(groupingBy(IrText::file))
        .forEach((file, inOrder) -> load(file, inOrder, lines));
    return lines;
  }

  private static void load(Path file, List<IrText> inOrder, Map<IrText, List<String>> found) {
    try (BufferedReader reader = new InputFile(file).text()) {
      Iterator<String> lines = reader.lines().iterator();
      long position = 0;
      for (IrText text : inOrder) {
        position +=
            Iterators.advance(lines, Ints.checkedCast(text.firstLine - position))
                + (long) text.lineCount;
        found.put(text, ImmutableList.copyOf(Iterators.limit(lines, text.lineCount)));
      }
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    } catch (UncheckedIOException e) {
      throw BenchlineException.about(file, requireNonNull(e.getCause()));
    }
  }
}
