package dev.benchline.core.result;

import dev.benchline.core.Internal;

/** Futhark's names for memory spaces, which changed between versions, and the metrics for them. */
@Internal
public final class MemorySpaces {
  private static final String HOST = "host";
  private static final String DEFAULT_SPACE = "default space";

  private MemorySpaces() {}

  public static String metric(String space) {
    return Series.MEMORY
        + (space.equals(DEFAULT_SPACE) ? HOST : space.replaceFirst("^space '(.*)'$", "$1"));
  }

  public static String space(String metric) {
    String name = metric.substring(Series.MEMORY.length());
    return name.equals(HOST) ? DEFAULT_SPACE : "space '" + name + "'";
  }
}
