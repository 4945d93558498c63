package dev.benchline.compare.verdict;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Unit;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The largest change that is not worth a verdict.
 *
 * @param unit {@code %}, or the name of the unit of an absolute amount
 */
public record Threshold(double amount, String unit) {
  private static final String PERCENT = "%";
  private static final Pattern AMOUNT_AND_UNIT =
      Pattern.compile("(\\d*[.,]?\\d+(?:e-?\\d{1,2})?)\\s*(\\S*)");
  private static final ImmutableMap<String, Threshold> UNITS =
      ImmutableMap.<String, Threshold>builder()
          .put(PERCENT, percent(1))
          .put("", new Threshold(1, Unit.COUNT.name()))
          .put("ns", nanos(1))
          .put("us", nanos(1e3))
          .put("µs", nanos(1e3))
          .put("μs", nanos(1e3))
          .put("ms", nanos(1e6))
          .put("s", nanos(1e9))
          .put("b", bytes(1))
          .put("bytes", bytes(1))
          .put("kb", bytes(1e3))
          .put("mb", bytes(1e6))
          .put("gb", bytes(1e9))
          .put("kib", bytes(0x1p10))
          .put("mib", bytes(0x1p20))
          .put("gib", bytes(0x1p30))
          .buildOrThrow();

  public static Threshold percent(double amount) {
    return new Threshold(amount, PERCENT);
  }

  private static Threshold nanos(double amount) {
    return new Threshold(amount, Unit.NANOSECONDS.name());
  }

  private static Threshold bytes(double amount) {
    return new Threshold(amount, Unit.BYTES.name());
  }

  /** Reads {@code 5%}, {@code 2 ms}, {@code 4 KiB}, or a bare number for a count. */
  public static Threshold parse(String text) {
    Matcher parts = AMOUNT_AND_UNIT.matcher(text.strip().toLowerCase(Locale.ROOT));
    Threshold unit = parts.matches() ? UNITS.get(parts.group(2)) : null;
    if (unit == null) {
      throw new BenchlineException(
          '"' + text + "\" is not a threshold; write it as in 5%, 2 ms, 4 KiB, or 3 for a count");
    } else if (parts.group(1).matches("[1-9]\\d*,\\d{3}")) {
      throw new BenchlineException(
          '"' + text + "\" is ambiguous; write a decimal point, and no thousands separator");
    }
    return new Threshold(
        Double.parseDouble(parts.group(1).replace(',', '.')) * unit.amount, unit.unit);
  }

  public boolean isRelative() {
    return unit.equals(PERCENT);
  }

  public boolean fits(Unit of) {
    return isRelative() || unit.equals(of.name());
  }

  /** The change that is allowed from {@code base}, in its unit. */
  public double allowedFrom(double base) {
    return isRelative() ? Math.abs(base) * amount / 100 : amount;
  }

  /**
   * A change of exactly the threshold is not past it, whatever the rounding. A fall to less than
   * half is measured from where it ends, or nothing could ever fall past 100%.
   */
  public boolean isPassed(double base, double head) {
    double from = Math.abs(head) < Math.abs(base) / 2 ? head : base;
    return Math.abs(head - base) > allowedFrom(from) * (1 + 1e-9);
  }

  @Override
  public String toString() {
    String name =
        Stream.of("s", "ms", "µs", "ns", "GiB", "MiB", "KiB", "bytes")
            .filter(larger -> named(larger).unit.equals(unit) && amount % named(larger).amount == 0)
            .findFirst()
            .orElse(unit.equals(Unit.COUNT.name()) ? "" : unit);
    BigDecimal number = new BigDecimal(amount / named(name).amount, new MathContext(12));
    return (number.stripTrailingZeros().toPlainString() + (isRelative() ? "" : " ") + name).strip();
  }

  private static Threshold named(String name) {
    return UNITS.getOrDefault(name.toLowerCase(Locale.ROOT), new Threshold(1, name));
  }
}
