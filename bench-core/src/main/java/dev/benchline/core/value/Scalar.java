package dev.benchline.core.value;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One element, read from text. */
record Scalar(ElementType type, long bits) {
  private static final ImmutableList<ElementType> TYPES =
      ImmutableList.copyOf(ElementType.values());
  private static final ImmutableList<ElementType> FLOATS =
      ImmutableList.of(ElementType.F16, ElementType.F32, ElementType.F64);

  /** Futhark's NaN has its sign bit set. */
  private static final double NAN = Double.longBitsToDouble(0xfff8000000000000L);

  /** True if a scalar, and not a name, comes next. */
  static boolean comesNext(Cursor in) {
    return Cursor.isDigit(in.peek())
        || in.at("-")
        || in.at("+")
        || in.atWord("true")
        || in.atWord("false")
        || FLOATS.stream().anyMatch(type -> in.at(type + ".nan") || in.at(type + ".inf"));
  }

  /**
   * Reads a scalar and the space after it.
   *
   * @param context the type of the array's earlier elements, which a bare number takes
   */
  static Scalar parse(Cursor in, @Nullable ElementType context) {
    if (in.takeWord("true")) {
      return new Scalar(ElementType.BOOL, 1);
    } else if (in.takeWord("false")) {
      return new Scalar(ElementType.BOOL, 0);
    }
    boolean negative = in.take("-");
    if (!negative) {
      in.take("+");
    }
    Scalar scalar =
        Cursor.isDigit(in.peek()) ? number(in, negative, context) : nonFinite(in, negative);
    if (Cursor.isLetter(in.peek()) || Cursor.isDigit(in.peek()) || in.at(".")) {
      throw in.expected("the end of the number (write it as in 12, 1.5e3, 0xFF or 2f32)");
    }
    in.skipSpace();
    return scalar;
  }

  private static Scalar nonFinite(Cursor in, boolean negative) {
    for (ElementType type : FLOATS) {
      if (in.take(type + ".inf")) {
        double infinity = negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        return new Scalar(type, type.floatBits(infinity));
      } else if (!negative && in.take(type + ".nan")) {
        return new Scalar(type, type.floatBits(NAN));
      }
    }
    throw in.expected("a value, such as 12, 1.5f32, true or [1, 2]");
  }

  private static Scalar number(Cursor in, boolean negative, @Nullable ElementType context) {
    int radix = in.take("0x") ? 16 : in.take("0b") ? 2 : 10;
    String whole = digits(in, radix);
    String rest = radix == 10 ? fractionAndExponent(in) : "";
    ElementType type = suffix(in).orElse(unsuffixed(rest.isEmpty(), context));
    if (type.isFloat() && radix == 10) {
      return ofDecimal(type, (negative ? "-" : "") + whole + rest);
    } else if (type.isFloat() || !rest.isEmpty()) {
      throw in.error("this number cannot be of type " + type);
    }
    // Out of range wraps round, as it does in Futhark.
    long bits = 0;
    for (int i = 0; i < whole.length(); i++) {
      bits = bits * radix + Character.digit(whole.charAt(i), radix);
    }
    return new Scalar(type, negative ? -bits : bits);
  }

  private static ElementType unsuffixed(boolean whole, @Nullable ElementType context) {
    if (context != null && context != ElementType.BOOL && (whole || context.isFloat())) {
      return context;
    }
    return whole ? ElementType.I32 : ElementType.F64;
  }

  private static Scalar ofDecimal(ElementType type, String decimal) {
    double number =
        type == ElementType.F64 ? Double.parseDouble(decimal) : Float.parseFloat(decimal);
    // Futhark reads -0.0f16 as 0.0f16, and dataset names must agree with it.
    return new Scalar(type, type == ElementType.F16 && number == 0 ? 0 : type.floatBits(number));
  }

  private static String fractionAndExponent(Cursor in) {
    String text = in.take(".") ? "." + digits(in, 10) : "";
    if (in.take("e")) {
      text += (in.take("-") ? "e-" : in.take("+") ? "e+" : "e") + digits(in, 10);
    }
    return text;
  }

  private static String digits(Cursor in, int radix) {
    if (Character.digit(in.peek(), radix) < 0) {
      throw in.expected("a digit");
    }
    return in.takeWhile(c -> c == '_' || Character.digit(c, radix) >= 0).replace("_", "");
  }

  private static Optional<ElementType> suffix(Cursor in) {
    if (Cursor.isLetter(in.peek())) {
      for (ElementType type : TYPES) {
        if (type != ElementType.BOOL && in.take(type.toString())) {
          return Optional.of(type);
        }
      }
    }
    return Optional.empty();
  }
}
