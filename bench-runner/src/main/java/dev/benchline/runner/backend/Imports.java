package dev.benchline.runner.backend;

import dev.benchline.core.Internal;
import dev.benchline.core.suite.SourceText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows a source's imports by their text, without paying for a start of its compiler. */
@Internal
public final class Imports {
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^[ \\t]*#[ \\t]*include[ \\t]*[\"<]([^\">\\n\\x00]+)[\">]");

  private Imports() {}

  /**
   * A C source and its headers, which lie beside whatever includes them or in one of {@code
   * folders}.
   */
  public static Set<Path> includes(Path program, List<Path> folders) {
    return closure(
        program,
        (file, text) ->
            INCLUDE
                .matcher(text)
                .results()
                .flatMap(
                    include ->
                        Stream.concat(
                            Stream.of(file.resolveSibling(include.group(1))),
                            folders.stream().map(folder -> folder.resolve(include.group(1))))));
  }

  /** {@code candidates} gives what a file's text may import. A false match only costs a rebuild. */
  public static Set<Path> closure(Path program, BiFunction<Path, String, Stream<Path>> candidates) {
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
