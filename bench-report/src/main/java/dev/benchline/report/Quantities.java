package dev.benchline.report;

import com.google.common.collect.ImmutableSet;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.regex.Pattern;

/** Figures in units that people can read, to three significant digits. */
@Internal
public final class Quantities {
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
}
