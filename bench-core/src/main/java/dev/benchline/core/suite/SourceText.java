package dev.benchline.core.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.benchline.core.BenchlineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the text files of a suite. */
public final class SourceText {
  public static final long MAX_BYTES = 256L << 20;

  private SourceText() {}

  /** The file's text, less any byte order mark. Bytes that are not UTF-8 become U+FFFD. */
  public static String read(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new BenchlineException(file + ": larger than the limit of 256 MiB for a source file");
      }
      return CharMatcher.is('\uFEFF').trimLeadingFrom(new String(Files.readAllBytes(file), UTF_8));
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }
}
