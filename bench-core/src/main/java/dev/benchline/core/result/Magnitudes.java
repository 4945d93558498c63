package dev.benchline.core.result;

import dev.benchline.core.Internal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Times and sizes in the units that people read, to three significant digits. */
@Internal
public final class Magnitudes {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private Magnitudes() {}

  /** A clock that counts microseconds gives 0 for any shorter call. */
  public static String time(double nanos) {
    return nanos == 0 ? "<1 µs" : scaled(nanos, 1000, List.of("ns", "µs", "ms", "s"));
  }

  public static String bytes(double bytes) {
    return scaled(bytes, 1024, List.of("B", "KiB", "MiB", "GiB", "TiB"));
  }

  public static String percent(double fraction) {
    return String.format(
        Locale.ROOT, Math.abs(fraction) < 0.0995 ? "%.1f%%" : "%.0f%%", fraction * 100);
  }

  /** Each unit is {@code step} times the one before it. */
  public static String scaled(double value, int step, List<String> units) {
    int unit = 0;
    double scaled = value;
    while (Math.abs(scaled) >= 999.5 && unit < units.size() - 1) {
      scaled /= step;
      unit++;
    }
    return (unit == 0 && scaled == Math.rint(scaled)
            ? Long.toString((long) scaled)
            : digits(scaled))
        + " "
        + units.get(unit);
  }

  public static String digits(double value) {
    if (value == 0 || !Double.isFinite(value)) {
      return value == 0 ? "0" : "∞";
    }
    BigDecimal rounded = new BigDecimal(value, THREE_DIGITS);
    return rounded
        .setScale(rounded.scale() + THREE_DIGITS.getPrecision() - rounded.precision())
        .toPlainString();
  }
}
