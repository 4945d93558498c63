package dev.benchline.core.stack;

import dev.benchline.core.Internal;

/**
 * One function on a call stack.
 *
 * @param function its name as people write it
 * @param symbol the linker's name for the code that holds it, which is another function's where it
 *     was inlined
 * @param file from the project's root; empty if not known, and for a library
 * @param isOwn false for the code of libraries, of the toolchain, of the harness and of the
 *     operating system
 */
public record Frame(
    String function, String symbol, String file, int line, boolean isInlined, boolean isOwn) {
  public static final Frame KERNEL = library("the operating system");

  /** Stands for the time in which no code was sampled. */
  public static final Frame WAITING = library("waiting");

  public static Frame library(String function) {
    return new Frame(function, "", "", 0, false, false);
  }

  /** Such code is known only by its file, in brackets. */
  @Internal
  public boolean isInStrippedCode() {
    return function.startsWith("[") && !function.matches("\\[(libc|libm|ld|vdso)\\b.*");
  }

  public boolean hasLine() {
    return !file.isEmpty() && line > 0;
  }

  public String place() {
    return file + ":" + line;
  }
}
