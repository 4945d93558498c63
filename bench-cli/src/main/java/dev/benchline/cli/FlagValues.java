package dev.benchline.cli;

import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the numbers that flags take. */
final class FlagValues {
  private static final Pattern TIME = Pattern.compile("(-?\\d*\\.?\\d+) ?(ms|s|m|min|h|)");

  private FlagValues() {}

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return atLeast(1, text);
    }
  }

  static final class NotNegative implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return atLeast(0, text);
    }
  }

  private static int atLeast(int least, String text) {
    Integer number = Ints.tryParse(text.strip());
    if (number == null || number < least) {
      throw new TypeConversionException(
          "'" + text + "' is not a whole number of at least " + least);
    }
    return number;
  }

  static Duration time(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is not a time; write seconds, or a unit as in 500ms, 10m or 1h");
    }
    double millis =
        switch (parts.group(2)) {
          case "ms" -> 1;
          case "m", "min" -> 60_000;
          case "h" -> 3_600_000;
          default -> 1000;
        };
    return Duration.ofNanos(
        (long) Math.min(Double.parseDouble(parts.group(1)) * millis * 1e6, Long.MAX_VALUE / 4.0));
  }
}
