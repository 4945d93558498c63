package dev.benchline.compare.verdict;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.result.Unit;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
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

  public static Threshold percent(double amount) {
    return new Threshold(amount, PERCENT);
  }

  /** Reads {@code 5%}, {@code 2 ms}, {@code 4 KiB}, or a bare number for a count. */
  public static Threshold parse(String text) {
    Matcher parts = AMOUNT_AND_UNIT.matcher(text.strip().toLowerCase(Locale.ROOT));
    Threshold unit = parts.matches() ? one(parts.group(2)).orElse(null) : null;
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
    return one(name).orElse(new Threshold(1, name));
  }

  /** One of the unit that is spelled so. A bare "m" could be minutes or megabytes. */
  private static Optional<Threshold> one(String spelling) {
    return switch (spelling) {
      case PERCENT -> Optional.of(percent(1));
      case "" -> Optional.of(new Threshold(1, Unit.COUNT.name()));
      case "m" -> Optional.empty();
      default ->
          Scale.named(spelling).map(scale -> new Threshold(scale.factor(), scale.unit().name()));
    };
  }
}
