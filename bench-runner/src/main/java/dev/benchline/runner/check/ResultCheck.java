package dev.benchline.runner.check;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.value.ElementType;
import dev.benchline.core.value.StoredValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares one value with the expected one. */
@Internal
public final class ResultCheck {
  /**
   * The largest of a million normal values is about 7 times their median magnitude, so an array
   * with no outliers is scaled by its largest element. That leaves room for TF32 products.
   */
  private static final int OUTLIER_RATIO = 8;

  /** Of the largest element. Such noise fills the empty bins of a Fourier transform. */
  private static final int ROUNDING_ERRORS = 8;

  private final StoredValue expected;
  private final ElementType type;
  private final Tolerance tolerance;

  /** Read when first needed, since most results are bitwise equal. */
  private @Nullable ArrayScale scale;

  private long mismatches;
  private @Nullable Mismatch worst;

  private record Mismatch(long position, long expected, long actual, double error) {}

  private ResultCheck(StoredValue expected, Tolerance tolerance) {
    this.expected = expected;
    this.type = expected.type().element();
    this.tolerance = type.isFloat() ? tolerance : Tolerance.EXACT;
  }

  /** Says how the first value that is wrong differs; empty if all are right. */
  public static Optional<String> difference(
      List<StoredValue> expected, List<StoredValue> actual, Tolerance tolerance) {
    if (expected.size() != actual.size()) {
      return Optional.of("expected " + expected.size() + " values, got " + actual.size());
    }
    for (int i = 0; i < expected.size(); i++) {
      try {
        Optional<String> difference =
            new ResultCheck(expected.get(i), tolerance).against(actual.get(i));
        if (difference.isPresent()) {
          return Optional.of("value #" + i + ": " + difference.get());
        }
      } catch (IOException e) {
        throw BenchlineException.about(expected.get(i).file(), e);
      }
    }
    return Optional.empty();
  }

  /**
   * Names an array that holds nothing but NaN, or says that every value is NaN. A lone NaN beside
   * other results may well be meant.
   */
  public static Optional<String> allNaN(List<StoredValue> values) {
    int[] positions =
        IntStream.range(0, values.size()).filter(i -> isAllNaN(values.get(i))).toArray();
    if (positions.length > 0 && positions.length == values.size()) {
      return Optional.of("the result is all NaN");
    }
    return Arrays.stream(positions)
        .filter(i -> values.get(i).type().count() > 1)
        .mapToObj(i -> "value #" + i + " of the result is all NaN")
        .findFirst();
  }

  private static boolean isAllNaN(StoredValue value) {
    ElementType element = value.type().element();
    if (!element.isFloat() || value.type().count() == 0) {
      return false;
    }
    try (Chunks chunks = new Chunks(value)) {
      while (chunks.next()) {
        if (!IntStream.range(0, chunks.count())
            .allMatch(i -> Double.isNaN(element.toDouble(chunks.element(i))))) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw BenchlineException.about(value.file(), e);
    }
  }

  private Optional<String> against(StoredValue actual) throws IOException {
    if (!actual.type().equals(expected.type())) {
      return Optional.of("expected " + expected.type() + ", got " + actual.type());
    }
    try (Chunks want = new Chunks(expected);
        Chunks got = new Chunks(actual)) {
      for (long start = 0; want.next() && got.next(); start += want.count()) {
        int count = want.hasSameBytesAs(got) ? 0 : want.count();
        for (int i = 0; i < count; i++) {
          compare(start + i, want.element(i), got.element(i));
        }
      }
    }
    return worst == null ? Optional.empty() : Optional.of(describe(worst));
  }

  private void compare(long position, long want, long got) throws IOException {
    if (want == got) {
      return;
    }
    double a = type.toDouble(want);
    double b = type.toDouble(got);
    double error =
        Double.isFinite(a) && Double.isFinite(b) ? Math.abs(a - b) : Double.POSITIVE_INFINITY;
    if (tolerance.mode() == Tolerance.Mode.RELATIVE && error > 0 && Double.isFinite(error)) {
      error /= Math.abs(a);
    }
    boolean close = type.isFloat() && ((Double.isNaN(a) && Double.isNaN(b)) || error <= limit(a));
    if (!close) {
      mismatches++;
      if (worst == null || error > worst.error) {
        worst = new Mismatch(position, want, got, error);
      }
    }
  }

  private double limit(double element) throws IOException {
    if (tolerance.mode() == Tolerance.Mode.EXACT || tolerance.mode() == Tolerance.Mode.RELATIVE) {
      return tolerance.amount();
    }
    scale = scale == null ? ArrayScale.of(expected) : scale;
    if (scale.largest() == 0) {
      return tolerance.amount();
    }
    double scaled = tolerance.amount() * scale.largest();
    if (tolerance.mode() == Tolerance.Mode.SCALED || !Double.isFinite(element)) {
      return scaled;
    }
    double own = tolerance.amount() * OUTLIER_RATIO * Math.max(Math.abs(element), scale.median());
    return Math.min(scaled, Math.max(own, ROUNDING_ERRORS * epsilon() * scale.largest()));
  }

  private double epsilon() {
    return switch (type.bytes()) {
      case 2 -> 0x1p-10;
      case 4 -> Math.ulp(1f);
      default -> Math.ulp(1d);
    };
  }

  private String describe(Mismatch mismatch) throws IOException {
    String values =
        "expected " + type.print(mismatch.expected) + ", got " + type.print(mismatch.actual);
    String allowed =
        switch (tolerance.mode()) {
          case EXACT -> "exact";
          case RELATIVE -> "relative " + rounded(tolerance.amount());
          case SCALED, TYPICAL ->
              rounded(limit(type.toDouble(mismatch.expected)))
                  + ", scaled from "
                  + rounded(tolerance.amount());
        };
    String where =
        expected.type().shape().isEmpty()
            ? ""
            : "%s of %s elements differ; the worst is at %s: "
                .formatted(
                    mismatches,
                    expected.type().count(),
                    expected.type().indexOf(mismatch.position));
    return where + values + " (tolerance: " + allowed + ")";
  }

  private static String rounded(double number) {
    BigDecimal decimal =
        new BigDecimal(Math.min(number, Double.MAX_VALUE), new MathContext(4)).stripTrailingZeros();
    return Math.abs(decimal.scale()) < 12 ? decimal.toPlainString() : decimal.toString();
  }
}
