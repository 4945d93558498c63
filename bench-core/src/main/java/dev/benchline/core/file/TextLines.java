package dev.benchline.core.file;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.plugin.InputFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Streams the lines of a log. */
@Internal
public final class TextLines {
  private TextLines() {}

  public static void forEach(InputFile file, Consumer<String> action) {
    try (BufferedReader text = file.text()) {
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        action.accept(line);
      }
    } catch (IOException e) {
      throw BenchlineException.about(file.path(), e);
    }
  }

  public static List<String> all(InputFile file) {
    List<String> lines = new ArrayList<>();
    forEach(file, lines::add);
    return lines;
  }

  /** False for a folder, or a file that cannot be read. */
  public static boolean any(InputFile file, Predicate<String> wanted) {
    try (BufferedReader text = file.text()) {
      return text.lines().anyMatch(wanted);
    } catch (IOException | UncheckedIOException e) {
      return false;
    }
  }
}
