package dev.benchline.runner.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.value.BinaryValues;
import dev.benchline.core.value.Cursor;
import dev.benchline.core.value.StoredValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultCheckTest {
  @TempDir Path folder;

  private List<StoredValue> values(String text) throws IOException {
    Path file = Files.createTempFile(folder, "values", "");
    BinaryValues.convert(Cursor.of("in", text, 1), file);
    return BinaryValues.index(file).orElseThrow();
  }

  private String difference(String expected, String actual, String tolerance) throws IOException {
    return ResultCheck.difference(values(expected), values(actual), Tolerance.parse(tolerance))
        .orElse("");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[1000.0, 1.0]|[1000.0, 2.9]|scaled",
        "[0f32, 0f32, 5f32, 0f32]|[1e-6f32, 0f32, 5.001f32, -1e-6f32]|typical",
        "[0.0, 0.0]|[0.0, 0.0019]|typical",
        "[1e6, 1.0, 2.0, 3.0]|[1.001e6, 1.001, 2.002, 2.997]|typical",
        "-1000.0|-1000.01|scaled",
        "[0.0, 0.0]|[0.0, 0.0019]|scaled",
        "[f32.nan, f32.inf, 0f32]|[f32.nan, f32.inf, -0f32]|exact",
        "[1000f16, 0f16]|[1001f16, 0f16]|relative:0.01"
      })
  void theseAreCloseEnough(String expected, String actual, String tolerance) throws IOException {
    assertThat(difference(expected, actual, tolerance)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[[1, 2], [3, 4]]|[[1, 3], [9, 4]]|scaled|2 of 4 elements differ; the worst is at [1, 0]: expected 3i32, got 9i32 (tolerance: exact)",
        "[1000.0, 1.0]|[1000.0, 3.1]|scaled|(tolerance: 2, scaled from 0.002)",
        "[1000.0, 1.0]|[1000.0, 2.9]|relative:0.01|at [1]",
        "[f64.inf, 1.0]|[f64.inf, 5.0]|scaled|at [1]",
        "[1e6f32, 1f32, 2f32, 3f32]|[1e6f32, 0f32, 0f32, 0f32]|typical|3 of 4 elements differ",
        "[1e6f32, 0f32, 0f32, 0f32]|[1e6f32, 1f32, 2f32, 3f32]|typical|3 of 4 elements differ",
        "[1e9, 1e9, 1.0, 2.0]|[1e9, 1e9, 1.0, 2.1]|typical|(tolerance: 0.032, scaled from 0.002)",
        "[1e9, 0.0, 0.0, 0.0, 1.0]|[1e9, 0.0, 0.0, 0.0, 0.0]|typical|at [4]",
        "[1.0, 1.0, 1.0]|[1.0, 1.0, 1.003]|typical|(tolerance: 0.002, scaled from 0.002)",
        "[f64.nan, 1.0]|[2.0, 1.0]|typical|expected f64.nan",
        "f64.inf|-f64.inf|scaled|expected f64.inf",
        "0.0001|0.0009|scaled|expected 1.0e-4",
        "[0.001, 0.0005]|[0.0, 0.0]|scaled|2 of 2 elements differ",
        "1.0|f64.nan|relative|got f64.nan",
        "0.0|1e-300|relative|expected 0.0f64",
        "9007199254740993i64|9007199254740992i64|scaled|expected 9007199254740993i64",
        "1 [1, 2]|1 [1]|scaled|value #1: expected [2]i32, got [1]i32",
        "1i64|1|scaled|expected i64, got i32",
        "1 2|1|scaled|expected 2 values, got 1"
      })
  void theseDiffer(String expected, String actual, String tolerance, String message)
      throws IOException {
    assertThat(difference(expected, actual, tolerance)).contains(message);
  }

  private String byDefault(double[] expected, double[] actual) throws IOException {
    return ResultCheck.difference(floats(expected), floats(actual), Tolerance.DEFAULT).orElse("");
  }

  private List<StoredValue> floats(double[] array) throws IOException {
    return values(
        Arrays.stream(array)
            .mapToObj(x -> ((float) x + "f32").replace('E', 'e'))
            .collect(joining(",", "[", "]")));
  }

  private static double[] normal(int count, long seed) {
    Random random = new Random(seed);
    return DoubleStream.generate(() -> (float) random.nextGaussian()).limit(count).toArray();
  }

  private static double[] map(double[] array, DoubleUnaryOperator function) {
    return Arrays.stream(array).map(function).toArray();
  }

  /** Of two square matrices, summed in single precision. */
  private static double[] product(double[] a, double[] b, boolean backwards) {
    int size = (int) Math.sqrt(a.length);
    double[] product = new double[a.length];
    for (int at = 0; at < a.length; at++) {
      for (int step = 0; step < size; step++) {
        int k = backwards ? size - 1 - step : step;
        product[at] = (float) (product[at] + a[at / size * size + k] * b[k * size + at % size]);
      }
    }
    return product;
  }

  private static double truncatedToTf32(double x) {
    return Float.intBitsToFloat(Float.floatToRawIntBits((float) x) & -(1 << 13));
  }

  private static double[] softmax(double[] logits) {
    double sum = Arrays.stream(logits).map(Math::exp).sum();
    return map(logits, x -> Math.exp(x) / sum);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void reorderedAndTf32ProductsPassAndSoDoTheirSoftmaxAndSparseRelu(long seed) throws IOException {
    double[] a = normal(128 * 128, seed);
    double[] b = normal(128 * 128, -seed);
    double[] exact = product(a, b, false);
    double[] tf32 =
        product(
            map(a, ResultCheckTest::truncatedToTf32),
            map(b, ResultCheckTest::truncatedToTf32),
            true);
    DoubleUnaryOperator relu = x -> Math.max(0, x - 15);

    assertThat(byDefault(exact, product(a, b, true))).isEmpty();
    assertThat(byDefault(exact, tf32)).isEmpty();
    assertThat(byDefault(map(exact, relu), map(tf32, relu))).isEmpty();
    assertThat(byDefault(softmax(exact), softmax(product(a, b, true)))).isEmpty();
    assertThat(byDefault(softmax(map(exact, x -> x / 32)), softmax(map(tf32, x -> x / 32))))
        .isEmpty();
  }

  @Test
  void theTransformOfAPureTonePasses() throws IOException {
    int size = 1024;
    double[] precise = new double[size];
    double[] single = new double[size];
    for (int bin = 0; bin < size; bin++) {
      for (int t = 0; t < size; t++) {
        double term = Math.cos(2 * Math.PI * 7 * t / size) * Math.cos(2 * Math.PI * bin * t / size);
        precise[bin] += term;
        single[bin] = (float) (single[bin] + term);
      }
    }

    assertThat(byDefault(precise, single)).isEmpty();
    assertThat(byDefault(single, precise)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 400})
  void outliersDoNotHideThatTheRestIsWrong(int outliers) throws IOException {
    double[] expected = normal(1000, outliers);
    double[] actual = map(expected, x -> 1.05 * x);
    Arrays.fill(expected, 0, outliers, 1e4);
    Arrays.fill(actual, 0, outliers, 1e4);

    assertThat(byDefault(expected, actual)).contains("elements differ");
  }

  @Test
  void aMismatchIsPlacedRightlyBeyondTheFirstChunk() throws IOException {
    String ones = "[" + "1.0,".repeat(70_000);

    assertThat(difference(ones + "1.0]", ones + "2.0]", "scaled"))
        .contains("1 of 70001 elements differ; the worst is at [70000]");
  }
}
