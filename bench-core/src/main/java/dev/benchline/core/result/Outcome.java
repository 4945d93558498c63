package dev.benchline.core.result;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** How a measurement ended. Later releases may add kinds. */
public sealed interface Outcome {
  /** {@code ok}, {@code failed} or {@code skipped}. */
  String status();

  record Measured(Samples samples) implements Outcome {
    @Override
    public String status() {
      return "ok";
    }
  }

  /**
   * A tool gave statistics and no samples.
   *
   * @param median or the mean, where that is all there is
   * @param statistics all that it gave, such as {@code mean}, {@code stddev} and {@code count}
   */
  record Summarised(double median, Map<String, Double> statistics) implements Outcome {
    public Summarised {
      statistics = ImmutableSortedMap.copyOf(statistics);
    }

    @Override
    public String status() {
      return "ok";
    }
  }

  record Failed(Cause cause, String message) implements Outcome {
    @Override
    public String status() {
      return "failed";
    }
  }

  record Skipped(String message) implements Outcome {
    @Override
    public String status() {
      return "skipped";
    }
  }

  /** Why a benchmark failed. {@code toString} gives the name that files and reports use. */
  enum Cause {
    TEST_BLOCK,
    TOOLCHAIN,
    COMPILE,
    DATA,
    REFERENCE,
    ERROR,
    CRASH,
    TIMEOUT,
    FLOOD,
    WRONG_OUTPUT;

    /** The cause with this name, or {@link #ERROR} for one that a later release added. */
    public static Cause named(String name) {
      return Stream.of(values()).filter(c -> c.toString().equals(name)).findAny().orElse(ERROR);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
