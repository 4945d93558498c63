package dev.benchline.core.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Progress;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Measurement;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileFilesTest {
  private static final Path PROFILES =
      Fixtures.CHECKOUT.resolve("bench-core/src/test/fixtures/profiles");
  private static final String KERNELS =
      "Step Id,Name,Type,Accelerator Core,Duration(us),Input Shapes\n";

  @TempDir Path folder;

  private static Profile read(Path path) {
    return Iterables.getOnlyElement(new ProfileFiles().open(path).ranks().values()).profile();
  }

  private Profile read(String name, String text) throws IOException {
    return read(Fixtures.write(folder.resolve(name), text));
  }

  private static Profile edge(String name) {
    return read(PROFILES.resolve("edge").resolve(name));
  }

  /** Each name with its calls and nanoseconds. */
  private static String totals(Profile profile, View view, OptionalInt step) {
    return new TreeMap<>(profile.times(view, step, Operation::name))
        .entrySet().stream()
            .map(row -> row.getKey() + " " + row.getValue().calls() + " " + row.getValue().total())
            .collect(joining("; "));
  }

  private static String totals(Profile profile, View view) {
    return totals(profile, view, OptionalInt.empty());
  }

  private static String trace(String fields, int micros) {
    return "{"
        + fields
        + "\"traceEvents\": [{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"k\", \"ts\": 1, \"dur\": "
        + micros
        + "}]}";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      no-rank-no-steps.json  | DEVICE | gemm 2 100000 |
      bare-array.json        | HOST   | aten::mul 2 15000 |
      backslashes.json       | HOST   | aten::add 1 20000 | backslashes
      bad-bytes.json         | HOST   | aten::add 1 20000 |
      unterminated.json      | DEVICE | gemm 2 42000 |
      cut-mid-event.json     | DEVICE | gemm 1 30000; relu 1 5000 | cut short
      overlap.json           | DEVICE | a 1 10000; b 1 8000 |
      begin-end.json         | HOST   | inner 2 25000; outer 2 15000 | 2 events dropped
      string-times.json      | HOST   | first 1 1200; second 1 2200 |
      zero-and-negative.json | DEVICE | gemm 1 50000 | 2 events dropped
      old-categories.json    | HOST   | aten::mm 1 25000; cudaLaunchKernel 1 5000 |
      step-twice.json        | DEVICE | gemm 1 70000 |
      no-kernels.json        | HOST   | aten::mm 1 25000; cudaLaunchKernel 1 5000 |
      two-threads.json       | HOST   | aten::mm 1 10000; forward 1 90000; load 1 60000 |
      sub-microsecond.json   | DEVICE | tiny 2 550 |
      huge-duration.json     | DEVICE | gemm 1 50000; relu 1 4000 | 1 event dropped
      nsys-stdout.csv        | DEVICE | void scale<float, (int)4>(float *, int) 3 9000 |
      """)
  void everyOddFileGivesItsRightAnswer(String name, View view, String totals, String warning) {
    Profile profile = edge(name);

    assertThat(totals(profile, view)).isEqualTo(totals);
    if (warning == null) {
      assertThat(profile.warnings()).isEmpty();
    } else {
      assertThat(profile.warnings()).singleElement().asString().contains(warning);
    }
  }

  @Test
  void aKernelBelongsToTheStepThatLaunchedIt() {
    Profile profile = edge("step-twice.json");

    assertThat(profile.steps()).containsExactly(3, 4);
    assertThat(totals(profile, View.DEVICE, OptionalInt.of(3))).isEqualTo("gemm 1 70000");
    assertThat(totals(profile, View.DEVICE, OptionalInt.of(4))).isEmpty();
    assertThat(totals(edge("old-categories.json"), View.DEVICE, OptionalInt.of(3)))
        .isEqualTo("gemm 1 70000");
    assertThat(profile.outline().loads()).containsEntry(3, new Outline.Load(70_000, 30_000));
  }

  @Test
  void aTraceThatIsCutAnywhereIsRefusedOrKnownToBeCut() throws IOException {
    byte[] plain =
        Files.readString(PROFILES.resolve("edge/step-twice.json")).strip().getBytes(UTF_8);
    byte[] packed = Files.readAllBytes(PROFILES.resolve("jax/capped.trace.json.gz"));
    for (byte[] whole : List.of(plain, packed)) {
      for (int length = 1; length < whole.length; length += whole.length / 300) {
        // Not named .gz, since compression is told by content.
        Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(whole, length));
        new ProfileFiles()
            .find(cut, Set.of(View.DEVICE), Progress.SILENT)
            .ifPresent(
                capture ->
                    assertThat(capture.rank(Capture.NO_RANK).profile().isCutShort(View.DEVICE))
                        .isTrue());
      }
    }
    assertThat(
            read(Files.write(folder.resolve("half"), Arrays.copyOf(packed, packed.length * 3 / 4)))
                .isCutShort(View.DEVICE))
        .isTrue();
  }

  @Test
  void damageInTheMiddleIsAnErrorWithItsLine() {
    assertThatThrownBy(() -> read("t.json", "{\"traceEvents\": [\n{\"ph\": oops}, {}]}"))
        .hasMessageContaining("t.json:2:");
    assertThatThrownBy(() -> read("t.json", trace("", 1) + trace("", 1)))
        .hasMessageContaining("its own file");
  }

  @Test
  void xlaOnAGpuCountsEachKernelOnce() throws IOException {
    Profile profile =
        read(
            "t.json",
            """
        {"traceEvents": [
        {"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "/device:GPU:0"}},
        {"ph": "M", "pid": 1, "tid": 1, "name": "thread_name", "args": {"name": "Stream #16(Kernel)"}},
        {"ph": "M", "pid": 1, "tid": 2, "name": "thread_name", "args": {"name": "XLA Ops"}},
        {"ph": "X", "pid": 9, "name": "train", "ts": 0, "dur": 10, "args": {"step_num": "4"}},
        {"ph": "X", "pid": 9, "name": "launch", "ts": 1, "dur": 2, "args": {"correlation_id": "7", "hlo_op": "dot.1"}},
        {"ph": "X", "pid": 1, "tid": 1, "name": "gemm", "ts": 20, "dur": 5, "args": {"correlation_id": "7", "hlo_op": "dot.1"}},
        {"ph": "X", "pid": 1, "tid": 1, "name": "MemcpyD2H", "ts": 30, "dur": 1},
        {"ph": "X", "pid": 1, "tid": 2, "name": "dot.1", "ts": 20, "dur": 5}, {}]}
        """);

    assertThat(totals(profile, View.DEVICE)).isEqualTo("MemcpyD2H 1 1000; dot.1 1 5000");
    assertThat(totals(profile, View.DEVICE, OptionalInt.of(4))).isEqualTo("dot.1 1 5000");
    assertThat(totals(profile, View.HOST)).isEqualTo("launch 1 2000");
  }

  @Test
  void aJaxLogFolderGivesItsNewestTraceOnce() throws IOException {
    Fixtures.write(
        folder.resolve("plugins/profile/2026_01_01_09_00_00/host.trace.json"), trace("", 1));
    Fixtures.write(
        folder.resolve("plugins/profile/2026_01_02_08_00_00/host.trace.json"), trace("", 2));
    Fixtures.write(
        folder.resolve("plugins/profile/2026_01_02_08_00_00/perfetto_trace.json"), trace("", 2));

    assertThat(totals(read(folder), View.DEVICE)).isEqualTo("k 1 2000");
  }

  @Test
  void aFolderOfRanksIsAClusterAndAnyOtherIsRefused() throws IOException {
    Fixtures.write(
        folder.resolve("b.1700000000001.pt.trace.json"),
        trace("\"distributedInfo\": {\"rank\": 3}, ", 1));
    Fixtures.write(
        folder.resolve("a.1700000000002.pt.trace.json"),
        trace("\"distributedInfo\": {\"rank\": 3}, ", 2));
    Fixtures.write(folder.resolve("rank-10.json"), trace("", 3));
    Fixtures.write(folder.resolve("notes.txt"), "two ranks");
    Capture cluster = new ProfileFiles().open(folder);

    assertThat(totals(cluster.rank(3).profile(), View.DEVICE)).isEqualTo("k 1 2000");
    assertThatThrownBy(() -> cluster.rank(1))
        .hasMessageEndingWith("has no rank 1; its ranks are 3, 10");
    assertThatThrownBy(() -> read(PROFILES.resolve("jax/sort")))
        .hasMessageEndingWith("name one: base.trace.json.gz, new.trace.json.gz");
  }

  @Test
  void ascendTakesItsRankFromTheInfoFileInEitherLayout() throws IOException {
    Fixtures.write(folder.resolve("x_ascend_ms/profiler_info_2.json"), "{}");
    Path table =
        Fixtures.write(
            folder.resolve("x_ascend_ms/ASCEND_PROFILER_OUTPUT/kernel_details.csv"),
            KERNELS + ",a,N/A,N/A,1.5,\n,b,N/A,N/A,N/A,\n");

    for (Path path : List.of(folder, table.getParent(), table)) {
      assertThat(read(path).rank()).hasValue(2);
      assertThat(totals(read(path), View.DEVICE)).isEqualTo("a 1 1500");
      assertThat(read(path).warnings()).singleElement().asString().startsWith("1 event dropped");
    }
  }

  @Test
  void ascendWithOnlyADatabaseSaysHowToExportText() throws IOException {
    Path database =
        Fixtures.write(
            folder.resolve("x_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db"),
            "SQLite format 3");

    for (Path path : List.of(folder, database)) {
      assertThatThrownBy(() -> read(path)).hasMessageContainingAll(".db", "export_type=\"text\"");
    }
  }

  @Test
  void aCutTableIsKnownByItsLastRowOrByTheStepTimes() throws IOException {
    Profile midRow = read("cut.csv", KERNELS + "1,a,A,AI_CORE,10,N/A\n1,a,A,AI_CORE,1");
    Fixtures.write(folder.resolve("rank/kernel_details.csv"), KERNELS + "1,a,A,AI_CORE,10,N/A\n");
    Fixtures.write(folder.resolve("rank/step_trace_time.csv"), "Step,Computing,Free\n1,20,5\n");

    assertThat(totals(midRow, View.DEVICE)).isEqualTo("a 1 10000");
    assertThat(midRow.isCutShort(View.DEVICE)).isTrue();
    assertThat(read(folder.resolve("rank")).isCutShort(View.DEVICE)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Op Name,OP Type,Task Type,Task Duration(us)\nk,K,AI_CORE,1.25\nk,K,AI_CORE,1.25",
        "Kernels\r\n\r\nNAME;TYPE;ACCELERATOR CORE;DURATION(US)\r\nk;K;AI_CORE;1,25\r\n;;;\r\nk;K;AI_CORE;1,25\r\n",
        "Name;Accelerator Core;Start Time(us);Duration(us)\nk;AI_CORE;1005.000;1.250\nk;AI_CORE;1007.000;1.250\nk;AI_CORE;1009.000;NaN\n",
        "Time(%),Total Time (ns),Instances,Average,Minimum,Maximum,Name\n100,2500,2,1250,1250,1250,k\n",
        "Time (%),Total Time (ms),Instances,Avg (ms),Name\n100,0.0025,2,0.00125,k\n",
        "Start (ns),Duration (ns),CorrId,GrdX,Device,Ctx,Strm,Name\n1,1250,1,1,A100,1,7,k\n9,1250,2,1,A100,1,7,k\n",
        "Name,Calls,TotalDurationNs,AverageNs,Percentage\nk [clone .kd],2,2500,1250,100\n",
        "Name,Calls,TotalDurationNs,AverageNs,Percentage\nk,2,2500,1250,100\nTotal,2,2500,,\n",
        "Kernel_Name,Start_Timestamp,End_Timestamp\nk,9007199254740993,9007199254742243\nk,1,1251\n"
      })
  void tablesOfEveryProducerAndSpellingAgree(String table) throws IOException {
    assertThat(totals(read("table.csv", table), View.DEVICE)).isEqualTo("k 2 2500");
  }

  @Test
  void nsightsOutputMayHoldSeveralReports() throws IOException {
    Profile profile =
        read(
            "stats.txt",
            """
        Processing [run.sqlite] with [cuda_api_sum.py]...
        Time (%),Total Time (ns),Num Calls,Avg (ns),Name
        100.0,70,7,10.0,cudaLaunchKernel

        Processing [run.sqlite] with [cuda_gpu_kern_sum.py]...
        Time (%),Total Time (ns),Instances,Avg (ns),Name
        100.0,900,3,300.0,k

        Time (%),Total Time (ns),Count,Avg (ns),Operation
        100.0,50,1,50.0,[CUDA memset]

        Total (MB),Count,Avg (MB),Operation
        4.0,1,4.0,[CUDA memset]
        """);

    assertThat(totals(profile, View.DEVICE)).isEqualTo("[CUDA memset] 1 50; k 3 900");
    assertThat(totals(profile, View.HOST)).isEqualTo("cudaLaunchKernel 7 70");
  }

  @Test
  void aRunsProfileCountsAMulticoreLoopOnceAndSurvivesExport() throws IOException {
    Attachment report =
        Attachment.of(
            """
        {"events": [{"name": "futhark_mc_map_parloop_7", "duration": 4}, {"name": "futhark_mc_map_parloop_7_total", "duration": 5},
        {"name": "futhark_mc_map_task_6", "duration": 6.5},
        {"name": "while", "start": 100, "duration": 10, "thread": "1"}, {"name": "body", "start": 101, "duration": 7, "thread": "1"}]}
        """);
    Measurement timing = Fixtures.timing("a", 1).withDetail(Measurement.PROFILE, report.hash());
    RunProfiles run = new RunProfiles(Fixtures.runOf("run", timing), hash -> Optional.of(report));
    try (OutputStream out = Files.newOutputStream(folder.resolve("trace.json"))) {
      run.writeTrace(out);
    }

    for (Profile profile :
        List.of(
            run.all(),
            run.of(timing.series()).orElseThrow(),
            RunProfiles.read(report),
            read(folder.resolve("trace.json")))) {
      assertThat(totals(profile, View.DEVICE))
          .isEqualTo("body 1 7000; futhark_mc_map_task_6 1 6500; while 1 3000");
    }
  }
}
