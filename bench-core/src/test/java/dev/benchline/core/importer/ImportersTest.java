package dev.benchline.core.importer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportersTest {
  private static List<Run> read(String text) throws IOException {
    Path file = Files.createTempFile("results", "");
    try {
      return new ResultFiles().read(Files.writeString(file, text));
    } finally {
      Files.delete(file);
    }
  }

  private static Measurement only(String text) throws IOException {
    return Iterables.getOnlyElement(Iterables.getOnlyElement(read(text)).measurements());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "benchmark,value,unit\ngemm,1.5,ms\n",
        "benchmark,value,unit\ngemm,1,ms\ngemm,2,ms\nTotal,3,\n",
        "\uFEFFBenchmark;Value;Unit\r\n\r\ngemm;1,5;ms\r\n;;\r\n",
        "Nightly results\n\nbenchmark\tvalue\tunit\ngemm\t1500\tus\n",
        "benchmark,value,unit\ngemm\u00a0a,1.5,ms.\ngemm a,1.5,ｍｓ\n",
        "BenchmarkGemm-8   \t     100\t   1500000 ns/op\n",
        "[{\"name\": \"gemm\", \"unit\": \"ms\", \"value\": 1.5}]",
        "{\"gemm\": {\"latency\": {\"value\": 1500000}}}",
        "{\"results\": [{\"command\": \"gemm\", \"mean\": 0.0015, \"median\": 0.0015, \"times\": [0.0015], \"exit_codes\": [0.0]}]}"
      })
  void oneTimeInManyForms(String text) throws IOException {
    assertThat(only(text).median()).hasValue(1.5e6);
    assertThat(only(text).unit()).isEqualTo(Unit.NANOSECONDS);
  }

  @Property(tries = 100, seed = "1")
  void aCsvGivesBackAnyNameAndItsSamples(
      @ForAll @Chars({'a', 'é', ' ', ',', ';', '"', '=', '<'}) @StringLength(max = 8) String middle,
      @ForAll @Size(min = 1, max = 5) List<@IntRange(min = 0, max = 999) Integer> micros,
      @ForAll boolean semicolons)
      throws IOException {
    String name = "x" + middle + "y";
    String separator = semicolons ? ";" : ",";
    String rows =
        micros.stream()
            .map(
                value ->
                    String.join(
                        separator, '"' + name.replace("\"", "\"\"") + '"', value.toString(), "us"))
            .collect(joining("\n"));
    Measurement read = only(String.join(separator, "benchmark", "value", "unit") + "\n" + rows);
    assertThat(read.series().benchmark()).isEqualTo(name);
    assertThat(read.samples().orElseThrow().toArray())
        .containsExactly(micros.stream().mapToDouble(value -> value * 1000.0).toArray());
  }

  @Property(tries = 200, seed = "2")
  void aFileCutOffAnywhereGivesAResultOrAClearError(
      @ForAll @IntRange(max = 2) int which, @ForAll @IntRange(max = 120) int length)
      throws IOException {
    String whole =
        List.of(
                "benchmark,commit,value,unit\n\"a, b\",v1,1.5,ms\nc,v2,3,GB/s\n",
                "pkg: p\nBenchmarkA-2 \t 10\t 5.5 ns/op\t 3 B/op\n--- FAIL: BenchmarkB\nPASS\n",
                "{\"context\": {}, \"benchmarks\": [{\"name\": \"a\", \"real_time\": 1, \"cpu_time\": 1, \"time_unit\": \"ns\"}]}")
            .get(which);
    try {
      assertThat(read(whole.substring(0, Math.min(length, whole.length())))).isNotEmpty();
    } catch (BenchlineException refused) {
      assertThat(refused).hasMessageContaining("results");
    }
  }
}
