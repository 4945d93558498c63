package dev.benchline.compare.verdict;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Run;

/** One of the two things compared, under the name that the user knows it by. */
public record Side(String label, Run run) {
  @Internal public static final String WORKING_TREE = "the working tree";
}
