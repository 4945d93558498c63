package dev.benchline.report;

import java.util.Locale;

/**
 * How a piece of a report should feel. Its words always say the same, so colour is never needed.
 */
public enum Tone {
  PLAIN,
  MUTED,
  GOOD,
  DOUBTFUL,
  BAD;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
