package dev.benchline.runner.profiler;

/**
 * One instruction of a process. Benchline finds its function and its line.
 *
 * @param module the file that it was loaded from, or a name in brackets such as {@code [kernel]}
 * @param value the address, as that file's symbols have it
 * @param symbol the linker's name for its function; empty if not known
 * @param isExact false if only its function is known, whose start the address then is
 */
public record CodeAddress(String module, long value, String symbol, boolean isExact) {
  public CodeAddress(String module, long value, String symbol) {
    this(module, value, symbol, true);
  }
}
