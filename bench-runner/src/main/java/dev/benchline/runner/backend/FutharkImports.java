package dev.benchline.runner.backend;

import dev.benchline.core.suite.SourceText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds the files that a Futhark program imports, without paying for a start of the compiler. */
final class FutharkImports {
  /** Also matches inside comments, which at worst rebuilds a program once too often. */
  private static final Pattern IMPORT =
      Pattern.compile("\\bimport(?:\\s|--.*)*+\"([^\"/\\n\\x00][^\"\\n\\x00]*)\"");

  private FutharkImports() {}

  static Set<Path> closure(Path program) {
    Set<Path> found = new TreeSet<>(Set.of(program));
    Deque<Path> unread = new ArrayDeque<>(found);
    while (!unread.isEmpty()) {
      Path file = unread.pop();
      IMPORT
          .matcher(SourceText.read(file))
          .results()
          .map(match -> file.resolveSibling(match.group(1) + ".fut").normalize())
          .filter(imported -> Files.isRegularFile(imported) && found.add(imported))
          .forEach(unread::push);
    }
    return found;
  }
}
