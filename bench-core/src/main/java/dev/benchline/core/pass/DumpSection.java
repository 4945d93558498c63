package dev.benchline.core.pass;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.plugin.InputFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A header of a log, and the lines up to the next.
 *
 * @param firstLine the place of {@code lines} in the file, from 0
 */
@Internal
public record DumpSection(String header, long firstLine, List<String> lines, boolean isLast) {
  /** Holds one section in memory at a time. */
  public static void forEach(
      InputFile file, Predicate<String> isHeader, Consumer<DumpSection> action) {
    try (BufferedReader text = file.text()) {
      String header = null;
      List<String> lines = new ArrayList<>();
      long count = 0;
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        if (isHeader.test(line)) {
          if (header != null) {
            action.accept(new DumpSection(header, count - lines.size(), lines, false));
          }
          header = line;
          lines = new ArrayList<>();
        } else if (header != null) {
          lines.add(line);
        }
        count++;
      }
      if (header != null) {
        action.accept(new DumpSection(header, count - lines.size(), lines, true));
      }
    } catch (IOException e) {
      throw BenchlineException.about(file.path(), e);
    }
  }

  /** The first line from {@code start} on that is wanted, or -1. */
  public int find(int start, Predicate<String> wanted) {
    for (int i = start; i < lines.size(); i++) {
      if (wanted.test(lines.get(i))) {
        return i;
      }
    }
    return -1;
  }
}
