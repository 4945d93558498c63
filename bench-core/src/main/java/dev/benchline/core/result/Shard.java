package dev.benchline.core.result;

import dev.benchline.core.BenchlineException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of {@code count} parts of a suite.
 *
 * @param index from 1
 */
public record Shard(int index, int count) {
  public static final int MAX_COUNT = 10_000;

  private static final Pattern TEXT = Pattern.compile("\\s*(\\d{1,9})\\s*/\\s*(\\d{1,9})\\s*");

  public Shard {
    if (count < 1 || count > MAX_COUNT) {
      throw new BenchlineException("a suite can have 1 to " + MAX_COUNT + " shards, not " + count);
    } else if (index < 1 || index > count) {
      throw new BenchlineException(
          "there is no shard " + index + " of " + count + "; they count from 1 to " + count);
    }
  }

  /** Reads what {@link #toString} writes, such as {@code 2/4}. */
  public static Shard parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw new BenchlineException(
          "\"" + text + "\" is not a shard; write 2/4 for the second of four");
    }
    return new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  @Override
  public String toString() {
    return index + "/" + count;
  }
}
