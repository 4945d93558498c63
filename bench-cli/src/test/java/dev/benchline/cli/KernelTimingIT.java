package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OpenCL runs on whichever device there is, and nvcc only compiles. */
@Timeout(600)
class KernelTimingIT {
  private static final String SUM =
      """
    // ==
    // random input { [4096]i32 } auto output
    // random input { [8192]i32 } auto output
    #ifndef ROUNDS
    #define ROUNDS 1
    #endif
    #ifndef STEP
    #define STEP 1
    #endif
    #pragma benchline entry main = total(n, xs: [n]i32) -> i32 flops(n) bytes(4 * n)
    int total(int n, const volatile int *xs) {
      unsigned sum = 0;
      for (int round = 0; round < ROUNDS; round++) {
        sum = 0;
        for (int i = 0; i < n; i += STEP) sum += (unsigned)xs[i];
      }
      return (int)sum;
    }
    """;
  private static final String SCALE =
      """
    // ==
    // random input { [4096]f32 } auto output
    #pragma benchline entry main = twice(xs: [n]f32, out ys: [n]f32) global(n) local(GROUP) bytes(8 * n)
    kernel void twice(global const float *xs, global float *ys) { ys[get_global_id(0)] = 2 * xs[get_global_id(0)]; }
    """;

  @TempDir Path folder;
  private UserProject project;

  @BeforeEach
  void start() {
    Fixtures.installed("gcc");
    project = new UserProject(folder);
  }

  private static List<String> failedVariants(Cli.Result result) throws IOException {
    return result.timings("measurements").stream()
        .filter(row -> row.get("status").asText().equals("failed"))
        .map(row -> row.get("variant").asText())
        .distinct()
        .toList();
  }

  @Test
  void aVariantThatIsWrongOrDoesNotBuildCannotWin() throws IOException {
    Cli.Result result =
        project
            .write("k.c", SUM)
            .cli
            .run(
                1,
                "run k.c --sweep ROUNDS=40,1,no --sweep STEP=1,2 --save run.json --format json"
                    + Cli.BRIEFLY);

    assertThat(result.json().get("winners"))
        .hasSize(2)
        .allSatisfy(
            winner -> {
              assertThat(winner.get("variant").asText()).isEqualTo("ROUNDS=1,STEP=1");
              assertThat(winner.get("confirmed").asBoolean()).isTrue();
            });
    assertThat(failedVariants(result))
        .containsExactlyInAnyOrder(
            "ROUNDS=40,STEP=2", "ROUNDS=1,STEP=2", "ROUNDS=no,STEP=1", "ROUNDS=no,STEP=2");
    assertThat(project.cli.run(0, "show run.json --format html").stdout())
        .contains("time against ROUNDS", "ROUNDS \\ STEP", "Roofline of");
  }

  @Test
  @Tag("long")
  void withNoDefaultValueTheVariantsCheckEachOther() throws IOException {
    project.write(
        "k.c", SUM.replace("#define STEP 1", "").replace("i += STEP", "i += 1 + STEP / 8"));

    assertThat(
            failedVariants(
                project.cli.run(1, "run k.c --sweep STEP=8,1,2 --format json" + Cli.BRIEFLY)))
        .containsExactly("STEP=8");
  }

  @Test
  @Tag("long")
  void aNameThatChangesNothingIsATieAndIsSaid() throws IOException {
    JsonNode run =
        project
            .write("k.c", SUM)
            .cli
            .run(0, "run k.c --sweep ROUND=1,2 --format json" + Cli.BRIEFLY)
            .json();

    assertThat(run.get("winners")).noneMatch(winner -> winner.get("confirmed").asBoolean());
    assertThat(run.get("warnings").toString()).contains("every value of ROUND built the same code");
  }

  @Test
  @Tag("long")
  void aSweepSetsAConstantOfFuthark() throws IOException {
    Fixtures.installed("futhark");
    project.write(
        "k.fut",
        "-- ==\n-- random input { [4096]f32 }\ndef rounds = 1i64\ndef main (xs: []f32) = map (\\x -> loop y = x for _i < rounds do f32.min x (f32.sqrt y + 1)) xs\n");

    assertThat(
            project
                .cli
                .run(0, "run k.fut --sweep rounds=200,2 --format json" + Cli.BRIEFLY)
                .json()
                .at("/winners/0/variant")
                .asText())
        .isEqualTo("rounds=2");
  }

  @Test
  @Tag("long")
  void oneExecutableIsNotTakenAsUnchangedUnderAnotherTuning() throws IOException {
    Fixtures.installed("futhark");
    project.write(
        "k.fut", "-- ==\n-- random input { [4096]f32 }\ndef main (xs: []f32) = map f32.sqrt xs\n");
    for (int size : List.of(16, 64)) {
      project.write("k.fut.tuning", "default_thread_block_size=" + size + "\n");
      project.cli.run(0, "run k.fut --backend opencl --save " + size + ".json" + Cli.BRIEFLY);
    }

    String identical = "the executables are identical";
    assertThat(project.cli.run(0, "compare 16.json 16.json --format json").stdout())
        .contains(identical);
    assertThat(project.cli.run(0, "compare 16.json 64.json --format json").stdout())
        .doesNotContain(identical);
  }

  @Test
  @Tag("long")
  void declaredWorkGivesRatesAndAColdCacheASeriesOfItsOwn() throws IOException {
    JsonNode timing =
        project
            .write("k.c", SUM)
            .cli
            .run(0, "run k.c --cold-cache --format json" + Cli.BRIEFLY)
            .timings("measurements")
            .get(0);

    assertThat(timing.get("variant").asText()).isEqualTo("cold");
    assertThat(timing.get("flopsPerSecond").asDouble() * timing.get("median").asDouble() / 1e9)
        .isCloseTo(4096, within(0.01));
    assertThat(timing.get("bytesPerSecond").asDouble() / timing.get("flopsPerSecond").asDouble())
        .isCloseTo(4, within(0.01));
  }

  @Test
  @Tag("long")
  void openClIsTimedByTheDeviceWithTheHostsTimeBesideIt() throws IOException {
    Fixtures.require(Files.isDirectory(Path.of("/etc/OpenCL/vendors")), "an OpenCL driver");
    JsonNode run =
        project
            .write("k.cl", SCALE)
            .cli
            .run(0, "run k.cl --sweep GROUP=16,64 --format json" + Cli.BRIEFLY)
            .json();

    assertThat(run.get("measurements").findValuesAsText("metric")).contains("time", "host-time");
    assertThat(run.get("winners")).hasSize(1);
    assertThat(run.findValuesAsText("clock")).isNotEmpty().containsOnly("device");
  }

  @ParameterizedTest
  @CsvSource({
    "ys[n] = xs[0], past the end of ys",
    "ys[-1] += 1, before the start of ys",
    "((int *)xs)[n + 1000] = 0, past the end of xs"
  })
  void aKernelThatWritesPastAnArrayFails(String statement, String where) throws IOException {
    project.write(
        "k.c",
        "// ==\n// input { [1, 2] }\n#pragma benchline entry main = f(n, xs: [n]i32, out ys: [n]i32)\nvoid f(int n, const int *xs, int *ys) { "
            + statement
            + "; }\n");

    assertThat(project.cli.run(1, "run k.c --format json" + Cli.BRIEFLY).stdout())
        .contains("main writes " + where);
  }

  @Test
  void throttledCallsAreDroppedAndCounted() throws IOException {
    project
        .write("k.c", SUM)
        .write(
            "hot",
            """
    #!/bin/sh
    "$@" | { calls=0; while read -r line; do
      case $line in nanoseconds:*) calls=$((calls + 1)); [ $calls != 3 ] || { echo throttled; line='nanoseconds: 9000000000'; };; esac
      echo "$line"
    done; }
    """)
        .shell("chmod +x hot");

    JsonNode timing =
        project
            .cli
            .run(0, "run k.c --runner ./hot --format json" + Cli.BRIEFLY)
            .timings("measurements")
            .get(0);

    assertThat(timing.at("/details/note").asText()).contains("1 throttled call dropped");
    assertThat(timing.get("samples")).hasSize(3).noneMatch(nanos -> nanos.asDouble() == 9e9);
  }

  @Test
  @Tag("long")
  void nvccBuildsForTheVisibleDeviceAndCapturesSeveralTargets() throws IOException {
    Fixtures.installed("nvcc");
    project
        .write(
            "k.cu",
            "// ==\n// input { 1 }\n#pragma benchline entry main = one<<<1, 1>>>(x: i32, out y: i32)\n__global__ void one(int x, int *y) { *y = x; }\n")
        .write(
            "bin/nvidia-smi",
            """
    #!/bin/sh
    case $1 in *=name) printf 'NVIDIA A100\\nNVIDIA H100\\n';; *=compute_cap) printf '8.0\\n9.0\\n';; *=uuid) printf 'GPU-aa\\nGPU-bb\\n';; esac
    """)
        .shell("chmod +x bin/nvidia-smi");
    project
        .cli
        .with("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"))
        .with("CUDA_VISIBLE_DEVICES", "GPU-bb");

    project.cli.run(0, "passes capture k.cu --only code --into own");
    project.cli.run(
        0,
        "passes capture k.cu --only code --into both --with 'flags=-gencode arch=compute_80,code=sm_80 -gencode arch=compute_86,code=sm_86'");

    assertThat(folder.resolve("own/code/program.ptx")).content().contains(".target sm_90a");
    assertThat(folder.resolve("both/code/program.ptx")).content().contains(".target sm_86");
  }
}
