package dev.benchline.core.suite;

import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.value.Cursor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * All that a program's test blocks say. A program that is meant not to compile has no datasets.
 *
 * @param warnings of comments that look like datasets, and are in no block
 */
public record Spec(Set<String> tags, List<Dataset> datasets, List<String> warnings) {
  private static final Pattern LIKE_A_CASE =
      Pattern.compile("(?i)\\s*+(\"[^\"]*+\"\\s*+)?([\\w-]++\\s++){0,9}input\\s*+[{@]");

  /** Reads the blocks in the comments of {@code program}, whose lines start with {@code marker}. */
  public static Spec read(Path program, String marker) {
    return parse(program.toString(), SourceText.read(program), marker);
  }

  /** Reads a file that holds one block, with no comment markers. */
  public static Spec readSpecFile(Path file) {
    List<String> lines = SourceText.read(file).lines().toList();
    int start = Iterables.indexOf(lines, line -> line.stripLeading().startsWith("=="));
    if (start < 0) {
      throw new BenchlineException(file + ": no test block; start it with a line that reads ==");
    }
    BlockParser parser = new BlockParser();
    String block = String.join("\n", lines.subList(start, lines.size()));
    parser.parse(Cursor.of(file.toString(), block, start + 1L));
    return parser.spec(List.of());
  }

  /** Only Futhark lets a block begin on that same line; elsewhere such a comment is a heading. */
  private static boolean opensBlock(String line, String marker) {
    String opening = marker + " ==";
    return marker.equals("--")
        ? line.startsWith(opening) && !line.startsWith(opening + "=")
        : line.stripTrailing().equals(opening);
  }

  static Spec parse(String source, String text, String marker) {
    BlockParser parser = new BlockParser();
    List<String> lines = text.lines().toList();
    String blanked = " ".repeat(marker.length());
    List<String> warnings = new ArrayList<>();
    int at = 0;
    while (at < lines.size()) {
      if (!opensBlock(lines.get(at), marker)) {
        if (warnings.isEmpty() && isLikeACase(lines.get(at), marker)) {
          warnings.add(
              "%s:%s: this dataset is in no test block, and is left out; a block starts with the line \"%s ==\" and ends before the first that does not start with \"%s\""
                  .formatted(source, at + 1, marker, marker));
        }
        at++;
        continue;
      }
      int firstLine = at + 1;
      StringJoiner block = new StringJoiner("\n");
      while (at < lines.size() && lines.get(at).startsWith(marker)) {
        block.add(blanked + lines.get(at++).substring(marker.length()));
      }
      parser.parse(Cursor.of(source, block.toString(), firstLine));
    }
    return parser.spec(warnings);
  }

  public boolean hasStrayDataset() {
    return !warnings.isEmpty();
  }

  private static boolean isLikeACase(String line, String marker) {
    String text = line.stripLeading();
    return text.startsWith(marker)
        && LIKE_A_CASE.matcher(text.substring(marker.length())).lookingAt();
  }
}
