package dev.benchline.core.value;

/** IEEE half precision, which the JDK converts only from Java 20 on. */
final class HalfFloats {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7c00;
  private static final int QUIET_NAN = 0x7e00;
  private static final int MIN_EXPONENT = -14;
  private static final int FRACTION_BITS = 10;

  private HalfFloats() {}

  static float toFloat(int bits) {
    int exponent = (bits & INFINITY) >> FRACTION_BITS;
    int fraction = bits & 0x3ff;
    float magnitude =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, MIN_EXPONENT - FRACTION_BITS);
          case 31 -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (fraction | 0x400), exponent - 15 - FRACTION_BITS);
        };
    return (bits & SIGN) == 0 ? magnitude : -magnitude;
  }

  /** Rounds to the nearest half, ties to even. */
  static int fromFloat(float number) {
    int sign = (Float.floatToRawIntBits(number) >>> 16) & SIGN;
    if (Float.isNaN(number)) {
      return sign | QUIET_NAN;
    }
    int exponent = Math.max(Math.getExponent(number), MIN_EXPONENT);
    if (exponent > 15) {
      return sign | INFINITY;
    }
    // The significand's leading one, and any carry from rounding, add to the exponent field.
    int significand = (int) Math.rint(Math.scalb(Math.abs(number), FRACTION_BITS - exponent));
    return sign | (((exponent - MIN_EXPONENT) << FRACTION_BITS) + significand);
  }
}
