package dev.benchline.core;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import java.nio.file.Path;

/**
 * A source file of a suite.
 *
 * @param file its absolute path
 * @param root the project's root
 * @param typed its path as the user gave it, which names it in a {@code futhark bench} file
 */
public record Program(Path file, Path root, String typed) {
  @Internal public static final String DEFAULT_ENTRY = "main";

  /** Its path from the project's root, which names it in history. */
  public String name() {
    return root.relativize(file).toString();
  }

  public String extension() {
    return MoreFiles.getFileExtension(file);
  }

  public Path folder() {
    return requireNonNull(file.getParent());
  }

  /** The name of the benchmark that calls {@code entry}. */
  public String benchmark(String entry) {
    return name() + entrySuffix(entry);
  }

  public String typedBenchmark(String entry) {
    return typed + entrySuffix(entry);
  }

  private static String entrySuffix(String entry) {
    return entry.equals(DEFAULT_ENTRY) ? "" : ":" + entry;
  }
}
