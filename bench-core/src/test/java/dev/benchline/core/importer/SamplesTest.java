package dev.benchline.core.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real tools wrote, against figures that were worked out apart from this code. */
class SamplesTest {
  private static List<Run> runs(String file) {
    return new ResultFiles().read(Fixtures.shared("results/" + file));
  }

  private static Measurement find(String file, String name, String metric) {
    return runs(file).get(0).measurements().stream()
        .filter(
            m ->
                m.series().label().contains(name)
                    && (metric == null
                        ? m.series().isMain()
                        : m.series().metric().contains(metric)))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      gbench-single.json          | BM_saxpy/1024            |              | 677.3023   | 1
      gbench-single.json          | BM_saxpy/1024            | cpu-time     | 325.7145   | 1
      gbench-single.json          | BM_saxpy/1024            | launches     | 3          | 1
      gbench-single.json          | BM_launch/manual_time    |              | 603883.6   | 1
      gbench-repetitions.json     | BM_reduce<float,4096>    |              | 6753.067   | 5
      gbench-aggregates-only.json | BM_saxpy/1024            |              | 708.5695   | 0
      gbench-edge.json            | E_nonfinite              |              | 16.68596   | 2
      gbench-edge.json            | E_row_mean               |              | 9.627993   | 2
      gbench.csv                  | BM_saxpy/65536           |              | 61487.2    | 1
      hyperfine-params.json       | opt=0                    |              | 5.087489e7 | 10
      hyperfine-params.csv        | opt=2                    |              | 6.39834e7  | 0
      hyperfine-edge.json         | one run                  |              | 1.165271e7 | 1
      hyperfine-zero.json         | ``                       |              | 0          | 20
      jmh-sample.json             | ``                       |              | 3404       | 653
      jmh-edge.json               | demo.K.copy              | rate.norm    | 528.1061   | 1
      pytest.json                 | test_dot[1000]           |              | 47631      | 93
      pytest.json                 | test_tiny                |              | 58.086     | 6
      pytest-saved.json           | test_tiny                |              | 36.7045    | 0
      go-two-packages.txt         | BenchmarkDot/n=64        |              | 112.1      | 3
      go-edge.txt                 | BenchmarkSHA/sha-256     |              | 21.59      | 1
      go-edge.txt                 | dup#01                   |              | 22         | 1
      go-edge.txt                 | BenchmarkLogs            |              | 25.48      | 1
      go-edge.txt                 | BenchmarkNoTime          | kernels      | 12         | 1
      lit.json                    | Kernels/stencil.c        |              | 6.22e7     | 1
      lit.json                    | Kernels/stencil.c        | compile-time | 1.838e8    | 1
      iree-results-head.json      | ``                       | memory.device| 6422528    | 1
      iree-compile-stats-head.json| ``                       | compile-time | 3.9e10     | 1
      public/gbench-2019.json     | fib_20                   |              | 27455.60   | 1
      public/go-fiber.txt         | run-[]string{".xml"}     |              | 247.6      | 1
      public/bmf-latency.json     | tests::benchmark_c       |              | 3361       | 1
      public/lit-noexe.json       | foo                      |              | 1.4e9      | 1
      cases/go-punctuation-crlf.txt| ``                      |              | 0.3125     | 1
      cases/plain.csv             | conv 3x3, stride 2       |              | 1.6e6      | 3
      cases/plain.csv             | say "hi"                 |              | 250        | 1
      """)
  void figures(String file, String name, String metric, double median, int samples) {
    Measurement measurement = find(file, name, metric);
    assertThat(measurement.median().orElseThrow()).isCloseTo(median, within(median * 1e-5));
    assertThat(measurement.samples().map(Samples::count).orElse(0)).isEqualTo(samples);
  }

  @ParameterizedTest
  @CsvSource({
    "gbench-edge.json, E_error, failed",
    "gbench-edge.json, E_skip, skipped",
    "hyperfine-edge.json, fails, failed",
    "go-edge.txt, BenchmarkFails, failed",
    "lit.json, wrong.c, failed",
    "lit.json, broken.c, failed",
    "lit.json, gpu.c, skipped",
    "public/lit-noexe.json, bar, failed"
  })
  void aFailureIsNeverATime(String file, String name, String status) {
    assertThat(find(file, name, null).outcome().status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "gbench-repetitions.json, 4",
    "gbench-edge.json, 8",
    "jmh-modes.json, 4",
    "pytest.json, 4",
    "go-two-packages.txt, 6",
    "iree-results-head.json, 8",
    "public/gha-smaller.json, 4",
    "cases/names.json, 11"
  })
  void benchmarks(String file, int count) {
    assertThat(runs(file).get(0).measurements())
        .filteredOn(m -> m.series().isMain())
        .hasSize(count);
  }

  @ParameterizedTest
  @CsvSource({
    "gbench-nomatch.json, empty",
    "cases/duplicate.json, map",
    "cases/plain-bad.csv, (?s)3.*4.*5",
    "cases/truncated.json, \\d+:\\d+|line \\d+"
  })
  void aBadFileIsRefusedWithItsNameAndTheCause(String file, String cause) {
    Path path = Fixtures.shared("results/" + file);
    assertThatThrownBy(() -> new ResultFiles().read(path))
        .isInstanceOf(BenchlineException.class)
        .message()
        .contains(file)
        .containsPattern(cause);
  }

  @Test
  void aWholeHistoryIsReadFromAnActionsPage() {
    List<Run> runs = runs("public/history-data.js.gz");
    assertThat(runs).hasSize(1832);
    assertThat(runs.stream().map(run -> run.revision().id()).distinct()).hasSize(309);
    assertThat(runs.stream().mapToInt(run -> run.measurements().size()).sum()).isEqualTo(4181);
  }
}
