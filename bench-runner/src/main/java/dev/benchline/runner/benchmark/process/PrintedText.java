package dev.benchline.runner.benchmark.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.benchmark.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a command printed on one stream.
 *
 * @param content has a character for each byte, and none of the side's own paths
 */
record PrintedText(String stream, String content) implements Output {
  private static final int LONGEST_SHOWN = 80;

  /**
   * Reads the file and deletes it. {@code own} are the folders whose names differ from side to
   * side.
   */
  static PrintedText ofOutput(Path file, List<Path> own) {
    try {
      return of("output", Files.readAllBytes(file), own);
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    } finally {
      Workspace.delete(file);
    }
  }

  static PrintedText ofErrors(String errors, List<Path> own) {
    return of("error output", errors.getBytes(UTF_8), own);
  }

  private static PrintedText of(String stream, byte[] bytes, List<Path> own) {
    String content = new String(bytes, ISO_8859_1);
    for (Path folder : own) {
      content = content.replace(new String(folder.toString().getBytes(UTF_8), ISO_8859_1), ".");
    }
    return new PrintedText(stream, content);
  }

  @Override
  public boolean isEmpty() {
    return content.isBlank();
  }

  @Override
  public Basis basis() {
    return Basis.PRINTED;
  }

  @Override
  public Optional<String> differenceFrom(Output expected) {
    String other = ((PrintedText) expected).content;
    if (content.equals(other)) {
      return Optional.empty();
    }
    int same = Strings.commonPrefix(content, other).length();
    if (content.contains("\0") || other.contains("\0")) {
      return Optional.of("its " + stream + " differs from byte " + (same + 1) + " on");
    }
    int start = content.lastIndexOf('\n', same - 1) + 1;
    int number = 1 + CharMatcher.is('\n').countIn(content.subSequence(0, start));
    return Optional.of(
        "line "
            + number
            + " of its "
            + stream
            + " is "
            + lineAt(content, start)
            + ", and the base's is "
            + lineAt(other, start));
  }

  /**
   * A long line is cut between words, so that no part of a secret is left for the masking to miss.
   */
  private static String lineAt(String text, int start) {
    if (start == text.length()) {
      return "missing";
    }
    int end = text.indexOf('\n', start);
    String line = text.substring(start, end < 0 ? text.length() : end);
    String shown =
        line.length() <= LONGEST_SHOWN
            ? line
            : line.substring(0, line.lastIndexOf(' ', LONGEST_SHOWN) + 1);
    return '"'
        + new String(shown.getBytes(ISO_8859_1), UTF_8)
        + (shown.equals(line) ? "" : "…")
        + '"';
  }

  @Override
  public void close() {}
}
