package dev.benchline.runner.check;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Doubles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Glob;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How far a float may be from the expected one. Integers and booleans are always exact. */
public record Tolerance(Mode mode, double amount) {
  public static final Tolerance DEFAULT = new Tolerance(Mode.TYPICAL, 0.002);
  public static final Tolerance EXACT = new Tolerance(Mode.EXACT, 0);

  /** In every mode NaN equals NaN, and an infinity equals only itself. */
  public enum Mode {
    /**
     * {@code amount} times the largest finite expected magnitude in the array; if that is zero,
     * times 1.
     */
    SCALED,
    /** {@code amount} times the magnitude of each expected element. */
    RELATIVE,
    EXACT,
    /**
     * As {@link #SCALED}, but outliers do not widen it: the scale is at most 8 times the larger of
     * the element's own magnitude and the array's median one. A few rounding errors of the largest
     * element are allowed wherever {@link #SCALED} allows them.
     */
    TYPICAL
  }

  /** Gives the datasets whose names match a tolerance of their own. */
  public record Rule(Glob benchmark, Glob dataset, Tolerance tolerance) {}

  public Tolerance {
    checkArgument(amount >= 0 && Double.isFinite(amount), "a tolerance is a number from 0 up");
  }

  /**
   * Reads {@code exact}, {@code typical:0.002}, {@code scaled:0.002} or {@code relative:1e-6}. The
   * amount may be left out.
   */
  public static Tolerance parse(String text) {
    Matcher parts =
        Pattern.compile("(?i)\\s*(?:exact|(typical|scaled|relative)(?:[\\s:=]+(\\S+))?)\\s*")
            .matcher(text);
    if (parts.matches() && parts.group(1) == null) {
      return EXACT;
    } else if (parts.matches()) {
      Double amount =
          parts.group(2) == null
              ? Double.valueOf(DEFAULT.amount)
              : Doubles.tryParse(parts.group(2));
      if (amount != null && amount >= 0 && Double.isFinite(amount)) {
        return new Tolerance(Mode.valueOf(parts.group(1).toUpperCase(Locale.ROOT)), amount);
      }
    }
    throw new BenchlineException(
        '"'
            + text
            + "\" is not a tolerance; write exact, typical:0.002, scaled:0.002 or relative:1e-6");
  }
}
