package dev.benchline.compare.verdict;

import java.util.Locale;

/**
 * What a comparison found, in the order of reports. {@code toString} gives the name that JSON uses.
 */
public enum Verdict {
  FAILED,
  REGRESSED,
  INCONCLUSIVE,
  UNCHANGED,
  IMPROVED,
  REMOVED,
  ADDED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
