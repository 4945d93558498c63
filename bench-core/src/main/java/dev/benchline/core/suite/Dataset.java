package dev.benchline.core.suite;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One case of a test block, for one entry point.
 *
 * @param expected null if the block expects nothing of the result
 * @param expectsError true for a case that is meant to fail, which is a test and no benchmark
 */
public record Dataset(
    String entry,
    String name,
    Set<String> tags,
    Data input,
    @Nullable Data expected,
    boolean expectsError,
    long line) {

  Dataset forEntry(String otherEntry, String otherName) {
    return new Dataset(otherEntry, otherName, tags, input, expected, expectsError, line);
  }
}
