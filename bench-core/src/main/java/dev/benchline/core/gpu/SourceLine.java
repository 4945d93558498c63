package dev.benchline.core.gpu;

import java.util.Map;
import java.util.regex.Pattern;

/**
 * A line of a kernel's source, with the counts of its instructions.
 *
 * @param stall what its warps waited for most, in words; empty if they were never seen there
 */
public record SourceLine(
    String file, int number, String text, Map<Counter, Double> counts, String stall) {
  private static final Pattern LIBRARY =
      Pattern.compile(
          ".*(^|/)(site-packages|dist-packages|cuda[^/]*/(targets/[^/]+/)?include|usr/include)/.*");

  public SourceLine {
    counts = Map.copyOf(counts);
  }

  public double count(Counter counter) {
    return counts.getOrDefault(counter, 0.0);
  }

  /** False for a line of the toolkit or of a framework, which was inlined into the kernel. */
  public boolean isOwn() {
    return !LIBRARY.matcher(file).matches();
  }

  public String place() {
    return file.substring(file.lastIndexOf('/') + 1) + ":" + number;
  }
}
