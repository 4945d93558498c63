package dev.benchline.core.importer;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.ResultFiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that the tools themselves wrote. */
class ToolFilesTest {
  private static final Path FILES =
      Fixtures.CHECKOUT.resolve("bench-core/src/test/fixtures/results/tools");

  @TempDir Path folder;

  private static List<Measurement> read(Path path) {
    ResultFiles files = new ResultFiles();
    return files.read(path).stream().flatMap(run -> run.measurements().stream()).toList();
  }

  private static Measurement main(String file, String label) {
    return Iterables.getOnlyElement(
        read(FILES.resolve(file)).stream()
            .filter(one -> one.series().isMain() && one.series().label().equals(label))
            .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      go-test.jsonl         | BenchmarkFold/size=64 example.test/kern   | 21.3
      criterion             | fold/plain/4096                           | 61.2e3
      criterion             | sum                                       | 1.56e3
      criterion.txt         | a name that is too long to share its line | 194
      criterion-bencher.txt | fold/plain/64                             | 902
      libtest.txt           | large                                     | 104060.45
      catch2-2.xml          | small folds                               | 704.031
      catch2-3.xml          | large sums/big                            | 6.72e3
      hyperfine-2.json      | sleep 0.02 n=0.02                         | 22.6e6
      hyperfine-2.csv       | sleep 0.02 n=0.02                         | 22.6e6
      perf-stat.txt         | sleep 0.01                                | 12.5e6
      pyperf.json           | sum                                       | 840
      asv                   | b.time_sort kind='ok' n=100               | 2247.35
      nvbench.json          | copy Device=0 Elements=2^20               | 25e3
      add-performance.csv   | Triton size=8192                          | 20.48e9
      """)
  void givesTheFigureThatItsToolShows(String file, String label, double figure) {
    assertThat(main(file, label).median().orElseThrow())
        .isCloseTo(figure, org.assertj.core.api.Assertions.withinPercentage(0.5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      go-test.jsonl       | BenchmarkBoom example.test/kern | out of range
      criterion-panic.txt | boom                            | out of range
      libtest.txt         | boom                            | out of range
      catch2-2.xml        | throws broken                   | out of range
      catch2-3.xml        | throws broken                   | out of range
      asv                 | b.time_sort kind='bad' n=10     | no result
      nvbench.json        | copy Device=0 Elements=2^30     | out of memory
      """)
  void aFailureIsOneAndSaysWhy(String file, String label, String reason) {
    assertThat(main(file, label).failure().orElseThrow().message()).contains(reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"perf-stat.txt", "perf-stat.csv", "perf-stat.json"})
  void aCounterThatTheMachineLacksHasNoFigure(String file) {
    assertThat(read(FILES.resolve(file)))
        .extracting(one -> one.series().metric())
        .contains("task-clock", "page-faults")
        .doesNotContain("cycles");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "go-test.jsonl",
        "criterion.txt",
        "libtest.txt",
        "catch2-3.xml",
        "hyperfine-2.json",
        "hyperfine-2.csv",
        "perf-stat.txt",
        "pyperf.json",
        "nvbench.json"
      })
  void asWindowsSavesItGivesTheSame(String name) throws IOException {
    Path clean = FILES.resolve(name);
    String text = Files.readString(clean).replace("\n", "\r\n");
    for (Charset charset :
        List.of(UTF_16, Charset.forName("x-UTF-16LE-BOM"), Charset.forName("windows-1252"))) {
      Path saved = Files.writeString(folder.resolve(name.toUpperCase(Locale.ROOT)), text, charset);
      assertThat(read(saved)).as("%s", charset).isEqualTo(read(clean));
    }
  }

  @Property(tries = 300, seed = "1")
  void aFileThatIsCutAnywhereIsReadOrRefused(
      @ForAll @IntRange(max = 999) int which, @ForAll @IntRange(max = 999) int perMille)
      throws IOException {
    List<Path> files = InputPaths.inFolder(FILES).stream().filter(Files::isRegularFile).toList();
    byte[] whole = Files.readAllBytes(files.get(which % files.size()));
    Path cut =
        Files.write(
            Files.createTempFile("cut", ""), Arrays.copyOf(whole, whole.length * perMille / 1000));
    try {
      assertThat(read(cut))
          .flatMap(one -> one.median().stream().boxed().toList())
          .allMatch(Double::isFinite);
    } catch (BenchlineException refused) {
      assertThat(refused).hasMessageContaining(cut.toString());
    } finally {
      Files.delete(cut);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "GFLOP/s,false",
    "req/s,false",
    "ops/ms,false",
    "TFLOPS,false",
    "fps,false",
    "bytes/cycle,false",
    "ms,true",
    "ns/op,true",
    "B/op,true",
    "cycles,true",
    "KiB,true"
  })
  void aUnitHasItsDirection(String unit, boolean lowerIsBetter) {
    assertThat(Scale.of(unit).hasDirection()).isTrue();
    assertThat(Scale.of(unit).unit().lowerIsBetter()).isEqualTo(lowerIsBetter);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Torch (GB/s),size\n8.5,4096\n",
        "size,Torch (GB/s),\n4096.0,8.5,\n",
        "size;Torch (GB/s)\n4.096;8,5\n",
        "size,Torch (GB/s)\n\"4,096\",8.5\n"
      })
  void tritonsTableIsReadAsASpreadsheetSavesIt(String text) throws IOException {
    assertThat(read(Fixtures.write(folder.resolve("add.csv"), text)))
        .extracting(one -> one.series().label(), one -> one.median().orElseThrow())
        .containsExactly(tuple("Torch size=4096", 8.5e9));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,92;msec;task-clock;1923871;100,00;;",
        "\"1.92\",\"msec\",\"task-clock\",\"1923871\",\"100\"",
        "1.92, msec, task-clock, 1923871, 100.00, "
      })
  void perfStatsCellsAreReadInAnyLocaleAndQuoting(String line) throws IOException {
    assertThat(read(Fixtures.write(folder.resolve("stat.csv"), line + "\n")))
        .extracting(one -> one.median().orElseThrow())
        .containsExactly(1.92e6);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7x5,,page-faults,19,100.00,,",
        ",,page-faults,19,100.00,,",
        "75,,cs,n/a,100.00,,"
      })
  void aGarbledRowOfPerfStatIsRefusedWithItsLine(String row) throws IOException {
    Path file =
        Fixtures.write(
            folder.resolve("stat.csv"),
            "1.92,msec,task-clock,19,100.00,,\n,,,,,0.5,stalled cycles per insn\n" + row + "\n");
    assertThatThrownBy(() -> read(file)).hasMessageContainingAll("stat.csv:3", "not a number");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      command,mean,max/a,1.5,2/b,2,3/Total,3.5,5                 | 2
      command;mean;max/a;1,5;2/b;2,004;3/SUM:;3,5;/;;            | 2
      command,mean,max/a,1.5,2/b,2,3/total,3.5,4                 | 3
      command,mean,max/a,1.5,2/total,1.5,2/b,3,4                 | 3
      command,mean,max/total,1.5,2                               | 1
      name,iterations,real_time,time_unit/a,1,2,ns/Total,1,2,    | 1
      """)
  void sumsBelowAToolsTableAreNoBenchmark(String rows, int benchmarks) throws IOException {
    assertThat(read(Fixtures.write(folder.resolve("table.csv"), rows.replace('/', '\n') + "\n")))
        .filteredOn(one -> one.series().isMain())
        .hasSize(benchmarks);
  }
}
