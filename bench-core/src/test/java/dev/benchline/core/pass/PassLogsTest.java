package dev.benchline.core.pass;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.file.InputPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.data.Offset;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PassLogsTest {
  private static final Offset<Double> MICROSECOND = Offset.offset(1e3);

  @TempDir Path folder;

  private static Path timing(String name) {
    return PassFixtures.FOLDER.resolve("timing/" + name);
  }

  private static PassLog read(String name) {
    return Iterables.getOnlyElement(new PassLogs().read(timing(name)));
  }

  private static double selfSum(PassLog log) {
    return log.passes().stream().mapToDouble(PassTime::selfNanos).sum();
  }

  @ParameterizedTest
  @CsvSource({
    "futhark-0.25.27.c.log, Compile sequential C, 1734000, 2408000",
    "opt14.time-passes.txt, InstCombinePass, 32900, 237700",
    "opt22.time-passes.txt, InstCombinePass, 49400, 318700",
    "clang14.time-trace.json.gz, X86 DAG->DAG Instruction Selection, 8520, 47409",
    "gcc12.time-report.txt, scheduling 2, 360000, 2430000",
    "gcc12.time-report-details.txt, scheduling 2, 440000, 2750000",
    "mlir22.list.txt, Canonicalizer, 105900, 213500",
    "mlir22.tree.txt, Canonicalizer, 78500, 275500",
    "mlir16.tree.threads.txt, Canonicalizer, 109200, 286200",
    "xla.vlog.txt, layout-assignment, 7985, 43761"
  })
  void theTopPassAndTheWholeAreThoseOfTheLog(
      String name, String top, double topMicros, double wholeMicros) {
    PassLog log = read(name);

    assertThat(log.passes().get(0).name()).isEqualTo(top);
    assertThat(log.passes().get(0).selfNanos()).isCloseTo(topMicros * 1e3, MICROSECOND);
    assertThat(log.wholeNanos()).isCloseTo(wholeMicros * 1e3, Percentage.withPercentage(0.3));
  }

  @ParameterizedTest
  @CsvSource({
    "futhark-0.25.27.c.log, simplify, 12, 30000",
    "futhark-0.25.32.opencl.log, simplify, 21, 25000",
    "clang14.time-trace.json.gz, InstCombinePass, 29, 1356",
    "clang22.time-trace.json.gz, InstCombinePass, 29, 1549",
    "clang22.time-trace.default-granularity.json, InstCombinePass, 29, 1154",
    "xla.trace.json, algsimp, 4, 231.6",
    "xla.trace.json, fusion, 1, 175"
  })
  void runsOfOnePassAreMerged(String name, String pass, long runs, double totalMicros) {
    PassTime time = read(name).pass(pass).orElseThrow();

    assertThat(time.runs()).hasValue(runs);
    assertThat(time.totalNanos()).isCloseTo(totalMicros * 1e3, MICROSECOND);
  }

  @ParameterizedTest
  @CsvSource({
    "futhark-0.25.27.c.log, 12, 26",
    "futhark-0.25.32.opencl.log, 23, 52",
    "opt22.per-run.txt, 83, 119",
    "xla.vlog.txt, 91, 187",
    "opt22.time-passes.txt, 83, 0",
    "clang22.time-report.txt, 246, 0",
    "opt14.time-passes.txt, 98, 0"
  })
  void onlyPassesAreCountedAndUnknownRunsAreNotOne(String name, int names, long runs) {
    List<PassTime> passes =
        read(name).passes().stream().filter(pass -> pass.kind() == PassTime.Kind.PASS).toList();

    assertThat(passes).hasSize(names);
    assertThat(passes.stream().flatMapToLong(pass -> pass.runs().stream()).sum()).isEqualTo(runs);
  }

  @ParameterizedTest
  @CsvSource({
    "clang22.time-trace.json.gz, 79851",
    "clang22.time-trace.default-granularity.json, 65825",
    "gcc12.time-report-details.txt, 2740000"
  })
  void noParentIsCountedWithItsChildren(String name, double micros) {
    assertThat(selfSum(read(name))).isCloseTo(micros * 1e3, MICROSECOND);
  }

  @Test
  void detailsOfEachFormatHold() {
    assertThat(read("clang22.time-trace.json.gz").pass("InstCombinePass").orElseThrow().selfNanos())
        .isEqualTo(1496e3);
    assertThat(read("clang14.time-report.txt").wholeNanos()).isEqualTo(0.0901e9);
    assertThat(read("clang22.time-report.txt").wholeNanos()).isEqualTo(0.0568e9);
    assertThat(read("opt22.time-passes.txt").rows())
        .filteredOn(row -> row.kind() == PassTime.Kind.ANALYSIS)
        .hasSize(31);
    assertThat(read("mlir16.tree.threads.txt").pass("Canonicalizer").orElseThrow().cpuNanos())
        .hasValue(0.1761e9);
    assertThat(read("mlir22.tree.txt").pass("Inliner").orElseThrow().selfNanos())
        .isEqualTo(61_300_000 - 1_500_000 - 21_000_000);
    assertThat(read("mlir22.tree.json").pass("Inliner").orElseThrow().totalNanos())
        .isEqualTo(0.0576e9);
    assertThat(read("xla.vlog.txt").pass("dce").orElseThrow().runs()).hasValue(17);
    assertThat(read("xla.trace.json").pass("dce").orElseThrow().runs()).hasValue(10);
  }

  @Test
  void theSummaryOfCompilationStatsIsSplitFromTheRight() throws IOException {
    String prefix = "I0000 00:00:01.5 12 compilation_stats.cc:120] ";
    Path log =
        Fixtures.write(
            folder.resolve("log"),
            Stream.of(
                    "Total runtime (ms) of HLO passes: 1.23458e+06",
                    "Pass name, num runs, time (ms)",
                    "cse, again, 3, 1.23457e+06",
                    "dce, 2, 0.008")
                .map(line -> prefix + line + "\n")
                .collect(joining()));

    assertThat(new PassLogs().read(log).get(0).passes())
        .containsExactly(
            PassTime.of("cse, again", PassTime.Kind.PASS, 3, 1.23457e12, 1.23457e12),
            PassTime.of("dce", PassTime.Kind.PASS, 2, 8000, 8000));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "futhark-0.25.27.c.log",
        "clang14.time-report.txt",
        "gcc12.time-report.txt",
        "mlir22.tree.txt",
        "xla.vlog.txt"
      })
  void aLogAmongOtherLinesAndSavedOnWindowsReadsTheSame(String name) throws IOException {
    String noise = "make[1]: Entering directory\nkern.c:3:1: warning: unused\n\n";
    Path saved =
        Fixtures.write(
            folder.resolve("build.log"),
            ("\ufeff" + noise + Files.readString(timing(name)) + noise).replace("\n", "\r\n"));

    assertThat(new PassLogs().read(saved)).containsExactly(read(name));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "futhark-0.25.27.c.log",
        "opt22.time-passes.txt",
        "gcc12.time-report.txt",
        "mlir22.tree.txt"
      })
  void aCutLogIsReported(String name) throws IOException {
    String text = Files.readString(timing(name));

    assertThat(
            new PassLogs()
                .read(
                    Fixtures.write(folder.resolve("cut"), text.substring(0, text.length() * 2 / 3)))
                .get(0)
                .warnings())
        .anyMatch(warning -> warning.contains("cut short"));
  }

  @Test
  void nothingFoundAndUnreadableAreToldApartAndBothGiveTheFlags() throws IOException {
    Path none = Fixtures.write(folder.resolve("none"), "hello\n");
    Path broken =
        Fixtures.write(folder.resolve("broken.json"), "{\"traceEvents\": [{\"ph\": \"X\"");

    assertThatThrownBy(() -> new PassLogs().read(none))
        .hasMessageContainingAll("no pass timings found", "-ftime-report");
    assertThatThrownBy(() -> new PassLogs().read(broken))
        .hasMessageContainingAll("found but unreadable", "cut short", "-ftime-report");
  }

  @Property(tries = 150, seed = "8")
  void anyPartOfALogIsReadOrRefused(
      @ForAll @IntRange(max = 100) int file, @ForAll @DoubleRange(max = 1) double share)
      throws IOException {
    List<Path> logs =
        InputPaths.inFolder(timing("")).stream()
            .filter(log -> !log.toString().endsWith(".gz"))
            .toList();
    String text = Files.readString(logs.get(file % logs.size()));
    Path cut =
        Files.writeString(
            Files.createTempFile("cut", ""), text.substring(0, (int) (text.length() * share)));
    try {
      assertThat(new PassLogs().read(cut).get(0).rows())
          .allMatch(row -> row.selfNanos() >= 0 && !row.name().isEmpty());
    } catch (BenchlineException e) {
      assertThat(e).hasMessageContaining("-ftime-report");
    } finally {
      Files.delete(cut);
    }
  }
}
