package dev.benchline.cli;

import com.google.common.primitives.Ints;
import dev.benchline.core.importer.Scale;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the numbers that flags take. */
final class FlagValues {
  private static final Pattern TIME = Pattern.compile("(-?\\d*\\.?\\d+) ?(\\p{L}*)");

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
    Scale unit =
        !parts.matches()
            ? Scale.UNKNOWN
            : parts.group(2).isEmpty() ? Scale.SECONDS : Scale.of(parts.group(2));
    if (!unit.isTime()) {
      throw new TypeConversionException(
          "'" + text + "' is not a time; write seconds, or a unit as in 500ms, 10m or 1h");
    }

    return Duration.ofNanos(
        (long) Math.min(Double.parseDouble(parts.group(1)) * unit.factor(), Long.MAX_VALUE / 4.0));
  }
}
