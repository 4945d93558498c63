package dev.benchline.runner.build;

import dev.benchline.core.suite.Script;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dataset's input, ready for a server. */
public sealed interface Input {
  /** Changes whenever the values may have. */
  String hash();

  /** Files that hold the arguments, in order. */
  record Stored(List<ValueFile> parts, String hash) implements Input {}

  /** An expression to evaluate on the server, with paths relative to {@code folder}. */
  record Scripted(Script script, Path folder, String hash) implements Input {}

  /**
   * A file that a server can restore.
   *
   * @param origin the file as the user knows it
   * @param types of its values, without sizes; null for a text file that holds all the arguments,
   *     whose numbers take their types from the entry point
   */
  record ValueFile(Path file, String origin, @Nullable List<String> types) {
    /** The origin of a file that holds an expression. */
    public static final String PYTHON = "the python input";
  }
}
