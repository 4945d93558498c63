package dev.benchline.runner.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.value.BinaryValues;
import dev.benchline.core.value.Cursor;
import dev.benchline.core.value.StoredValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @Test
  void aMismatchIsPlacedRightlyBeyondTheFirstChunk() throws IOException {
    String ones = "[" + "1.0,".repeat(70_000);

    assertThat(difference(ones + "1.0]", ones + "2.0]", "scaled"))
        .contains("1 of 70001 elements differ; the worst is at [70000]");
  }
}
