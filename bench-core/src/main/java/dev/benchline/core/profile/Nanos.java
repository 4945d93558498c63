package dev.benchline.core.profile;

import com.google.common.primitives.Doubles;
import dev.benchline.core.Internal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;

/** Times as profilers write them. */
@Internal
public final class Nanos {
  /** Stands for a time that is missing, or too large to hold. */
  public static final long UNKNOWN = Long.MIN_VALUE;

  public static final String IMPOSSIBLE = "a duration that is missing, negative or over 7 days";

  /** A longer duration is a fault of the device's clock. */
  private static final long LONGEST = Duration.ofDays(7).toNanos();

  private static final int MAX_WHOLE_DIGITS = 16;
  private static final long MAX_MICROS = (Long.MAX_VALUE - LONGEST) / 1000 - 1;

  private Nanos() {}

  public static boolean isDuration(long nanos) {
    return nanos >= 0 && nanos <= LONGEST;
  }

  /** Reads the decimal text itself: at today's date, a double moves in steps of 250 ns. */
  public static long ofMicros(char[] text, int offset, int length) {
    int end = offset + length;
    int at = offset;
    long micros = 0;
    for (; at < end && at - offset < MAX_WHOLE_DIGITS && isDigit(text[at]); at++) {
      micros = micros * 10 + (text[at] - '0');
    }
    long nanos = micros * 1000;
    if (at < end && text[at] == '.') {
      at++;
      for (int place = 100; at < end && place > 0 && isDigit(text[at]); place /= 10) {
        nanos += (long) (text[at++] - '0') * place;
      }
    }
    return at == end && length > 0 && micros <= MAX_MICROS
        ? nanos
        : ofUnusualMicros(new String(text, offset, length).strip());
  }

  /** With a sign, an exponent, or more than three decimals. */
  private static long ofUnusualMicros(String text) {
    Double rough = Doubles.tryParse(text);
    if (rough == null || !(Math.abs(rough) < (double) MAX_MICROS)) {
      return UNKNOWN;
    }
    try {
      // Rounding a number with a vast negative exponent would take minutes.
      return Math.abs(rough) < 1e-4
          ? 0
          : new BigDecimal(text).movePointRight(3).setScale(0, RoundingMode.HALF_UP).longValue();
    } catch (NumberFormatException e) {
      return UNKNOWN;
    }
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }
}
