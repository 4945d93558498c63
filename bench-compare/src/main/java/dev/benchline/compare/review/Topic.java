package dev.benchline.compare.review;

import dev.benchline.core.BenchlineException;
import java.util.List;

/**
 * What a comment is about, such as one suite on one platform.
 *
 * @param key a pull request has one comment for each
 */
public record Topic(String title, String key) {
  public static final String DEFAULT_TITLE = "Benchmarks";

  private static final int MAX_LENGTH = 200;

  public Topic {
    for (String text : List.of(title, key)) {
      if (text.isBlank() || text.length() > MAX_LENGTH) {
        throw new BenchlineException(
            "a comment's title and key must each have 1 to " + MAX_LENGTH + " characters");
      }
    }
  }
}
