package dev.benchline.core.plugin;

/**
 * Recognises and reads one kind of file. A format is bound in a Guice {@code MapBinder} under the
 * name that users give to {@code --from}.
 *
 * @param <T> what it reads, which carries any warnings as data
 */
public interface Format<T> {
  /** Decides from the content alone. Never fails: a damaged file is for {@link #read} to report. */
  boolean recognises(InputFile file);

  /**
   * Reads the whole file, or nothing.
   *
   * @throws dev.benchline.core.BenchlineException with the position and the cause
   */
  T read(InputFile file);
}
