package dev.benchline.compare.verdict;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.result.Unit;
import java.util.Locale;
import java.util.function.Function;

/**
 * The one way to say a change: "4.9% slower (4.1% to 5.8%)", or from two times up "11.3× slower
 * (9.7× to 14.1×)".
 */
@Internal
public final class ChangeWords {
  /** What a report with intervals says of them, once. */
  public static final String LEVEL = "99.8% confidence, or 98% to show that nothing changed";

  /** From this ratio up, a change is written as a factor. */
  private static final int SMALLEST_FACTOR = 2;

  private ChangeWords() {}

  /** Empty if there is no ratio. An interval that holds no change is given without a direction. */
  public static String of(Change change, Unit unit) {
    return of(change, up -> direction(up, unit));
  }

  private static String of(Change change, Function<Boolean, String> direction) {
    if (!hasRange(change)) {
      return of(change.ratio(), direction);
    } else if (change.low() <= 1 && change.high() >= 1) {
      return "within " + signed(change.low()) + " to " + signed(change.high());
    }
    double ratio = change.ratio();
    return of(ratio, direction)
        + " ("
        + size(ratio > 1 ? change.low() : change.high(), ratio)
        + " to "
        + size(ratio > 1 ? change.high() : change.low(), ratio)
        + ")";
  }

  public static String of(double ratio, Unit unit) {
    return of(ratio, up -> direction(up, unit));
  }

  private static String of(double ratio, Function<Boolean, String> direction) {
    if (Double.isNaN(ratio)) {
      return "";
    } else if (ratio <= 0 || Double.isInfinite(ratio)) {
      return ratio == 0 ? "down to zero" : ratio > 0 ? "up from zero" : "of the other sign";
    }
    return size(ratio).equals("0.0%")
        ? "no change"
        : size(ratio) + " " + direction.apply(ratio > 1);
  }

  /** Without the direction. */
  public static String size(double ratio) {
    return size(ratio, ratio);
  }

  /** A bound is written in the form of its estimate. */
  private static String size(double ratio, double estimate) {
    double times = Math.max(estimate, 1 / estimate);
    return times < SMALLEST_FACTOR
        ? Magnitudes.percent(Math.abs(ratio - 1))
        : String.format(
            Locale.ROOT,
            times < 9.995 ? "%.2f×" : times < 99.95 ? "%.1f×" : "%.0f×",
            estimate > 1 ? ratio : 1 / ratio);
  }

  /** A place on an axis of ratios: a signed percentage, or a factor from two times up. */
  public static String signed(double ratio) {
    if (ratio >= SMALLEST_FACTOR) {
      return (ratio >= 10 ? Magnitudes.digits(ratio) : String.format(Locale.ROOT, "%.2f", ratio))
          + "×";
    }
    String size = Magnitudes.percent(Math.abs(ratio - 1));
    return (size.equals("0.0%") ? "" : ratio > 1 ? "+" : "-") + size;
  }

  public static boolean hasRange(Change change) {
    return change.hasInterval() && change.low() < change.high();
  }

  private static String direction(boolean up, Unit unit) {
    return direction(up, unit, up ? "higher" : "lower");
  }

  private static String direction(boolean up, Unit unit, String forOtherUnits) {
    if (unit.name().equals(Unit.NANOSECONDS.name())) {
      return up ? "slower" : "faster";
    } else if (unit.name().equals(Unit.BYTES.name())) {
      return up ? "larger" : "smaller";
    }
    return forOtherUnits;
  }

  /** As {@link #of}, for where no verdict beside it says whether higher is better. */
  public static String judged(Change change, Unit unit) {
    return of(change, up -> direction(up, unit, up == unit.lowerIsBetter() ? "worse" : "better"));
  }
}
