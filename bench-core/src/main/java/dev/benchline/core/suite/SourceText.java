package dev.benchline.core.suite;

import com.google.common.io.CharStreams;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the text files of a suite. */
public final class SourceText {
  public static final long MAX_BYTES = 256L << 20;

  private SourceText() {}

  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) > MAX_BYTES) {
        throw new BenchlineException(file + ": larger than the limit of 256 MiB for a source file");
      }
      return CharStreams.toString(Text.reader(in));
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }
}
