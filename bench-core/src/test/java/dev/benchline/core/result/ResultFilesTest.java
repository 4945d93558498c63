package dev.benchline.core.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.JsonFields;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFilesTest {
  private static final Path RESULTS = Fixtures.FUTHARK.resolve("results");

  @TempDir Path folder;

  private static Run read(Path file) {
    return Iterables.getOnlyElement(new ResultFiles().read(file));
  }

  @Test
  void aRunFileReadsBackWhole() throws IOException {
    Run run =
        Fixtures.runOf(
                "one",
                Fixtures.timing("a|\"é\"", 1, 2.5, 3e12),
                Fixtures.failure("b", "line\nline"))
            .toBuilder()
            .toolchains(
                List.of(
                    new Toolchain(
                        "c",
                        "fast",
                        "1.0",
                        "abc",
                        List.of("-O3"),
                        List.of("-d"),
                        Map.of("CC", "gcc"),
                        "a GPU")))
            .attach(Attachment.of("{}"))
            .interrupted(true)
            .build();
    try (OutputStream out = Files.newOutputStream(folder.resolve("run"))) {
      RunFile.write(run, out);
    }

    assertThat(read(folder.resolve("run"))).isEqualTo(run);
  }

  @Test
  void futharkFailuresAreResultsAndTimesAreNanoseconds() {
    List<Measurement> measurements = read(RESULTS.resolve("failures-0.25.27.json")).measurements();

    assertThat(measurements).filteredOn(m -> m.failure().isPresent()).hasSize(9);
    assertThat(measurements)
        .filteredOn(m -> m.series().dataset().equals("ok"))
        .extracting(m -> m.series().metric(), m -> m.median().orElseThrow())
        .containsExactly(tuple("time", 2000.0), tuple("memory.host", 24.0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "old-2021-composed.json",
        "kernels-opencl-0.25.27.json",
        "kernels-opencl-0.25.32.json"
      })
  void deviceMemoryHasOneNameInEveryGeneration(String name) {
    Run run = read(RESULTS.resolve(name));

    assertThat(run.measurements()).extracting(m -> m.series().metric()).contains("memory.device");
    assertThat(run.attachments()).hasSize(name.startsWith("old") ? 0 : 1);
  }

  @Test
  void theOldestLayoutHasNoBytesAndFailsWithoutAString() {
    assertThat(read(Fixtures.shared("futhark/results/old-no-bytes.json")).measurements())
        .extracting(m -> m.outcome().status())
        .containsExactly("ok", "ok", "failed", "failed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{}|holds no results",
        "''|the file is empty",
        "[1]|not a results file",
        "{\"a\": 1}|not a results file",
        "{\"p\": {\"datasets\": {\"d\": {\"runtimes\": []}}}}|:1: p, dataset d: \"runtimes\" is empty",
        "{\"p\": {\"datasets\": {\"d\": {\"runtimes\": [\"1\", null]}}}}|must be a list of numbers",
        "{\"benchlineRun\": 99}|newer Benchline"
      })
  void aBadFileIsNamedWithItsCause(String text, String problem) throws IOException {
    Path file = Fixtures.write(folder.resolve("bad.json"), text);

    assertThatThrownBy(() -> read(file))
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining(problem);
  }

  private static Measurement google(String file, String benchmark, String metric) {
    return read(Fixtures.CHECKOUT.resolve("bench-core/src/test/fixtures/results/" + file + ".json"))
        .measurements()
        .stream()
        .filter(m -> m.series().benchmark().equals(benchmark) && m.series().metric().equals(metric))
        .findAny()
        .orElse(null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gbench-single|BM_reduce<float,4096>|time|6877.186|1",
        "gbench-single|BM_launch/manual_time|time|603883.6|1",
        "gbench-single|BM_saxpy/1024|launches|3|1",
        "gbench-repetitions|BM_saxpy/1024|time|449.5408|5",
        "gbench-aggregates-only|BM_saxpy/1024|time|708.5695|0",
        "gbench-edge|E_row_mean|time|9.627993|2",
        "gbench-edge|E_nonfinite|time|16.68596|2"
      })
  void googleBenchmarkGivesNanosecondsAndNoInventedSamples(
      String file, String benchmark, String metric, double median, int samples) {
    Measurement measurement = google(file, benchmark, metric);

    assertThat(measurement.median().orElseThrow()).isCloseTo(median, withinPercentage(1e-4));
    assertThat(measurement.samples().map(Samples::count).orElse(0)).isEqualTo(samples);
    assertThat(
            RunJson.read(new JsonFields(RunJson.write(Fixtures.runOf("run", measurement)), "run"))
                .measurements())
        .containsExactly(measurement);
  }

  @Test
  void googleBenchmarksErrorsSkipsAndInfinitiesAreNoFigures() {
    assertThat(google("gbench-edge", "E_error", "time").failure().orElseThrow().message())
        .isEqualTo("no device \"gpu0\"");
    assertThat(google("gbench-edge", "E_skip", "time").outcome().status()).isEqualTo("skipped");
    assertThat(google("gbench-edge", "E_nonfinite", "hi")).isNull();
    assertThat(google("gbench-edge", "E_scan", "time")).isNull();
  }

  @Test
  void aFileCutAnywhereIsRefused() throws IOException {
    String whole = Files.readString(RESULTS.resolve("old-2021-composed.json")).strip();
    for (int length = 0; length < whole.length(); length++) {
      Path file = Fixtures.write(folder.resolve("cut.json"), whole.substring(0, length));

      assertThatThrownBy(() -> read(file)).isInstanceOf(BenchlineException.class);
    }
  }

  @Test
  void aLaterFailureHidesTheEarlierFiguresOfItsDataset() {
    Run first =
        Fixtures.runOf(
            "one",
            Fixtures.timing("a", 1),
            Fixtures.figure("a", "memory.host", Unit.BYTES, 8),
            Fixtures.timing("b", 2));

    assertThat(
            Run.merge(List.of(first, Fixtures.runOf("two", Fixtures.failure("a", "no"))))
                .measurements())
        .containsExactly(Fixtures.timing("b", 2), Fixtures.failure("a", "no"));
  }
}
