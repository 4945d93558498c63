package dev.benchline.runner.backend;

import dev.benchline.core.suite.SourceText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Follows a source's imports by their text, without paying for a start of its compiler. */
final class Imports {
  private Imports() {}

  /** {@code candidates} gives what a file's text may import. One too many only costs a rebuild. */
  static Set<Path> closure(Path program, BiFunction<Path, String, Stream<Path>> candidates) {
    Set<Path> found = new TreeSet<>(Set.of(program));
    Deque<Path> unread = new ArrayDeque<>(found);
    while (!unread.isEmpty()) {
      Path file = unread.pop();
      candidates
          .apply(file, SourceText.read(file))
          .map(Path::normalize)
          .filter(imported -> Files.isRegularFile(imported) && found.add(imported))
          .forEach(unread::push);
    }
    return found;
  }
}
