package dev.benchline.runner.plan;

import java.util.Map;

/** The part of a suite that this job measures. All the sides of a job have the same. */
public interface Share {
  Share ALL = new Share() {};

  /**
   * {@code dataset} is a series' label, or the name of a command or of a program that cannot be
   * read.
   */
  default boolean has(String dataset) {
    return true;
  }

  /** A program may be built for several shards, of which one reports its size and compile time. */
  default boolean reportsBuildOf(String program) {
    return true;
  }

  /** Whether the job is one of several that have something to do between them. */
  default boolean isPartOfMore() {
    return false;
  }

  /** What its runs must say, to be joined with the others. */
  default Map<String, String> settings() {
    return Map.of();
  }
}
