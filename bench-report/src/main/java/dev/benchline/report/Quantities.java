package dev.benchline.report;

import com.google.common.collect.ImmutableSet;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Figures in units that people can read, to three significant digits. */
@Internal
public final class Quantities {
  /** From this ratio up, a change is written as a factor. */
  static final int SMALLEST_FACTOR = 2;

  private static final ImmutableSet<String> BYTE_RATES = ImmutableSet.of("bytes/s", "B/s");
  private static final Pattern PREFIXED = Pattern.compile("[kKMGT]i?[A-Z]");

  private Quantities() {}

  public static String of(double value, Unit unit) {
    boolean isCount = unit.name().equals(Unit.COUNT.name());
    if (unit.name().equals(Unit.NANOSECONDS.name())) {
      return time(value);
    } else if (unit.name().equals(Unit.BYTES.name())) {
      return Magnitudes.bytes(value);
    } else if (BYTE_RATES.contains(unit.name())) {
      return bytesPerSecond(value);
    } else if (unit.isRate()
        && Math.abs(value) >= 999.5
        && !PREFIXED.matcher(unit.name()).lookingAt()) {
      return Magnitudes.scaled(value, 1000, List.of("", "k", "M", "G", "T")).replace(" ", "")
          + " "
          + unit.name();
    } else if (isCount && value == Math.rint(value)) {
      return Long.toString((long) value);
    }
    return (Magnitudes.digits(value) + " " + (isCount ? "" : unit.name())).strip();
  }

  public static String bytesPerSecond(double rate) {
    return Magnitudes.scaled(rate, 1000, List.of("B/s", "kB/s", "MB/s", "GB/s", "TB/s"));
  }

  public static String flops(double rate) {
    return Magnitudes.scaled(
        rate, 1000, List.of("FLOP/s", "kFLOP/s", "MFLOP/s", "GFLOP/s", "TFLOP/s", "PFLOP/s"));
  }

  public static String time(double nanos) {
    return Magnitudes.time(nanos);
  }

  /** A place on an axis of ratios: a signed percentage, or a factor from two times up. */
  public static String change(double ratio) {
    if (ratio >= SMALLEST_FACTOR) {
      return factor(ratio);
    }
    String size = percent(Math.abs(ratio - 1));
    return (size.equals("0.0") ? "" : ratio > 1 ? "+" : "-") + size + "%";
  }

  /** A fraction as a percentage, without its sign. */
  public static String percent(double fraction) {
    return String.format(
        Locale.ROOT, Math.abs(fraction) < 0.0995 ? "%.1f" : "%.0f", fraction * 100);
  }

  private static String factor(double ratio) {
    return (ratio >= 10 ? Magnitudes.digits(ratio) : String.format(Locale.ROOT, "%.2f", ratio))
        + "×";
  }
}
