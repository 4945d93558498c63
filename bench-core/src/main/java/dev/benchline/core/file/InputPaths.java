package dev.benchline.core.file;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Turns what a user typed for input, a file or a folder or a wildcard, into files. */
@Internal
public final class InputPaths {
  private static final CharMatcher WILDCARD = CharMatcher.anyOf("*?[{");
  private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

  /** So that run-2 comes before run-10. */
  private static final Comparator<Path> NATURAL =
      comparing(
              (Path path) ->
                  DIGITS
                      .matcher(path.toString())
                      .replaceAll(number -> Strings.padStart(number.group(), 18, '0')))
          .thenComparing(Comparator.naturalOrder());

  private InputPaths() {}

  public static boolean isWildcard(String typed) {
    return WILDCARD.matchesAnyOf(typed) && !Files.exists(Path.of(typed));
  }

  /** The names of a folder's own entries, sorted; none if it cannot be listed. */
  public static Stream<String> namesIn(Path folder) {
    return Stream.ofNullable(folder.toFile().list()).flatMap(Stream::of).sorted();
  }

  /** The files in or below a folder, except hidden ones. */
  public static List<Path> inFolder(Path folder) {
    return files(folder, Integer.MAX_VALUE, file -> !isHidden(folder.relativize(file)));
  }

  /** The files that a shell's wildcard stands for; {@code **} also crosses folders. */
  public static List<Path> matching(String wildcard) {
    int folderEnd = wildcard.lastIndexOf('/', WILDCARD.indexIn(wildcard)) + 1;
    Path folder = Path.of(wildcard.substring(0, folderEnd));
    String rest = wildcard.substring(folderEnd);
    try {
      PathMatcher matcher =
          folder
              .getFileSystem()
              .getPathMatcher(
                  "glob:" + (rest.contains("{") ? rest : rest.replace("**/", "{**/,}")));
      int depth = rest.contains("**") ? Integer.MAX_VALUE : Path.of(rest).getNameCount();
      return Files.isDirectory(folder)
          ? files(
              folder,
              depth,
              file ->
                  matcher.matches(folder.relativize(file))
                      && (rest.startsWith(".") || !isHidden(folder.relativize(file))))
          : List.of();
    } catch (PatternSyntaxException onlyAName) {
      return List.of();
    }
  }

  private static boolean isHidden(Path relative) {
    return ("/" + relative).contains("/.");
  }

  private static List<Path> files(Path folder, int depth, Predicate<Path> wanted) {
    try (Stream<Path> all = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(Files::isRegularFile).filter(wanted).sorted(NATURAL).toList();
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    } catch (UncheckedIOException e) {
      throw BenchlineException.about(folder, requireNonNull(e.getCause()));
    }
  }
}
