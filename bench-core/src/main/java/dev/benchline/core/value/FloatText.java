package dev.benchline.core.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/**
 * Prints finite floats as Haskell's {@code show} does, because dataset names contain them. Java
 * 17's own printing is not always the shortest, and settles ties differently.
 */
final class FloatText {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  private FloatText() {}

  static String of(double number) {
    double size = Math.abs(number);
    return print(number, size - Math.nextDown(size), Math.ulp(size));
  }

  static String of(float number) {
    float size = Math.abs(number);
    return print(number, size - Math.nextDown(size), Math.ulp(size));
  }

  private static String print(double number, double gapBelow, double gapAbove) {
    String sign = Math.copySign(1, number) < 0 ? "-" : "";
    if (number == 0) {
      return sign + "0.0";
    }
    BigDecimal decimal = shortest(Math.abs(number), gapBelow, gapAbove).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    if (exponent >= -1 && exponent < 7) {
      return sign + withPoint(decimal);
    }
    return sign + withPoint(decimal.movePointLeft(exponent)) + "e" + exponent;
  }

  /** The shortest decimal that is strictly nearer to {@code size} than to its neighbours. */
  private static BigDecimal shortest(double size, double gapBelow, double gapAbove) {
    BigDecimal exact = new BigDecimal(size);
    BigDecimal low = exact.subtract(new BigDecimal(gapBelow).multiply(HALF));
    BigDecimal high = exact.add(new BigDecimal(gapAbove).multiply(HALF));
    for (int digits = 1; ; digits++) {
      for (RoundingMode mode : List.of(RoundingMode.HALF_UP, RoundingMode.UP, RoundingMode.DOWN)) {
        BigDecimal candidate = exact.round(new MathContext(digits, mode));
        if (candidate.compareTo(low) > 0 && candidate.compareTo(high) < 0) {
          return candidate;
        }
      }
    }
  }

  private static String withPoint(BigDecimal decimal) {
    return (decimal.scale() > 0 ? decimal : decimal.setScale(1)).toPlainString();
  }
}
