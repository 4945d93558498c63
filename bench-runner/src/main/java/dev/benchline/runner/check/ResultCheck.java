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
  private final StoredValue expected;
  private final ElementType type;
  private final Tolerance tolerance;

  /** Worked out when first needed, since results are mostly equal to the bit. */
  private double scaledLimit = Double.NaN;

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
    return Optional.ofNullable(worst).map(this::describe);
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
    boolean close = type.isFloat() && ((Double.isNaN(a) && Double.isNaN(b)) || error <= limit());
    if (!close) {
      mismatches++;
      if (worst == null || error > worst.error) {
        worst = new Mismatch(position, want, got, error);
      }
    }
  }

  private double limit() throws IOException {
    if (tolerance.mode() != Tolerance.Mode.SCALED) {
      return tolerance.amount();
    } else if (Double.isNaN(scaledLimit)) {
      double largest = largestMagnitude();
      scaledLimit = tolerance.amount() * (largest > 0 ? largest : 1);
    }
    return scaledLimit;
  }

  private double largestMagnitude() throws IOException {
    double largest = 0;
    try (Chunks chunks = new Chunks(expected)) {
      while (chunks.next()) {
        for (int i = 0, count = chunks.count(); i < count; i++) {
          double magnitude = Math.abs(type.toDouble(chunks.element(i)));
          largest = magnitude > largest && Double.isFinite(magnitude) ? magnitude : largest;
        }
      }
    }
    return largest;
  }

  private String describe(Mismatch mismatch) {
    String values =
        "expected " + type.print(mismatch.expected) + ", got " + type.print(mismatch.actual);
    String allowed =
        switch (tolerance.mode()) {
          case EXACT -> "exact";
          case RELATIVE -> "relative " + rounded(tolerance.amount());
          case SCALED -> rounded(scaledLimit) + ", scaled from " + rounded(tolerance.amount());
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
