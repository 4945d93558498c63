package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The CUDA server and the tracer, as they are built for a GPU, on a library that stands in for one.
 */
@Tag("long")
@Timeout(600)
class StandInGpuIT {
  private static final Path CHECKOUT = Path.of(System.getProperty("benchline.checkout"));
  private static final Path FIXTURES = CHECKOUT.resolve("bench-cli/src/test/fixtures/gpu");
  private static final Path SERVERS =
      CHECKOUT.resolve("bench-runner/src/main/resources/dev/benchline/runner/backend");

  /** Each entry point doubles its input, and tells the stand-in of some kernels. */
  private static final String KERNELS =
      """
      // ==
      // entry: streams idle cached overrun
      // random input { [100]f32 } auto output
      #include <dlfcn.h>
      #include <stdlib.h>
      #include <string.h>
      static void ran(long start, long end) { ((void (*)(long, long))dlsym(RTLD_DEFAULT, "stand_in_kernel"))(start, end); }
      #ifndef FACTOR
      #define FACTOR 0.9f
      #endif
      __global__ void flip(int n, const float *xs, float *ys) { ys[n] = xs[n] * FACTOR; }
      #pragma benchline entry idle(n, xs: [n]f32, out ys: [n]f32)
      void idle(int n, const float *xs, float *ys) { for (int i = 0; i < n; i++) ys[i] = 2 * xs[i]; }
      #pragma benchline entry streams(n, xs: [n]f32, out ys: [n]f32)
      void streams(int n, const float *xs, float *ys) {
        cudaMemset(ys, 0, 4);
        idle(n, xs, ys);
        ran(50000, 60000), ran(1000, 9000), ran(5000, getenv("SLOWER") ? 61000 : 11000), ran(6000, 7000);
      }
      #pragma benchline entry cached(n, xs: [n]f32, out ys: [n]f32)
      void cached(int n, const float *xs, float *ys) {
        static float answer[100];
        if (!answer[0]) idle(n, xs, answer);
        memcpy(ys, answer, sizeof answer), ran(1, 100);
      }
      #pragma benchline entry overrun(n, xs: [n]f32, out ys: [n]f32)
      void overrun(int n, const float *xs, float *ys) { idle(n + 28, xs, ys), ran(1, 100); }
      """;

  @TempDir static Path tools;
  @TempDir static Path folder;
  private static Path toolkit;
  private UserProject project;

  @BeforeAll
  static void buildTheStandIn() throws IOException {
    Fixtures.run(
        tools,
        Fixtures.installed("nvcc").toString(),
        "-shared",
        "-x=c++",
        "-cudart=none",
        "-Xcompiler=-fPIC,-Wall,-Wextra,-Werror",
        "-Xlinker=-soname=libcuda.so.1",
        "-I" + SERVERS,
        FIXTURES.resolve("stand-in.cu").toString(),
        "-o",
        "stand-in.so");
    String settings = Fixtures.run(tools, "sh", "-c", "nvcc --dryrun -x cu -E /dev/null 2>&1");
    toolkit = Path.of(settings.replaceFirst("(?s).*? _HERE_=(\\S+).*", "$1")).getParent();
  }

  @BeforeEach
  void start() throws IOException {
    project = new UserProject(folder).write("k.cu", KERNELS);
    project
        .cli
        .with("LD_PRELOAD", tools.resolve("stand-in.so").toString())
        .with("BENCHLINE_CUPTI", "libcuda.so.1")
        .with("LD_LIBRARY_PATH", toolkit + "/lib64:" + toolkit + "/targets/x86_64-linux/lib")
        // The real nvcc, since what a wrapper builds is not kept from one test to the next.
        .with("PATH", tools + "/bin:" + toolkit + "/bin:" + System.getenv("PATH"));
  }

  @AfterEach
  void removeTheStandInTools() throws IOException {
    Files.deleteIfExists(tools.resolve("bin/ncu"));
    Files.deleteIfExists(tools.resolve("bin/compute-sanitizer"));
  }

  private Map<String, JsonNode> run(int exitCode, String arguments) throws IOException {
    return Maps.uniqueIndex(
        project
            .cli
            .run(
                exitCode,
                "run k.cu --no-record --pass-compiler-option=-cudart=shared --format json "
                    + arguments
                    + Cli.BRIEFLY)
            .timings("measurements"),
        row -> row.get("benchmark").asText().replace("k.cu:", ""));
  }

  @Test
  void theTimeIsTheUnionOfTheCallsOwnRecordsAndAWrongKernelFails() throws IOException {
    Map<String, JsonNode> timings = run(1, "");

    assertThat(timings.get("streams").get("median").asDouble()).isEqualTo(10_000 + 10_000 + 20);
    assertThat(timings.get("streams").at("/details/clock").asText()).isEqualTo("device-busy");
    assertThat(timings.get("idle").get("details").toString())
        .contains("timed by the host, since CUPTI gave no record")
        .doesNotContain("\"clock\"");
    assertThat(timings.get("cached").toString()).contains("second random input", "wrong result");
    assertThat(timings.get("overrun").toString()).contains("overrun writes past the end of ys");
  }

  @Test
  void withoutCuptiTheHostTimesTheCallAndSaysSo() throws IOException {
    project.cli.with("BENCHLINE_CUPTI", "/dev/null");

    assertThat(run(0, "-e streams").get("streams").get("details").toString())
        .contains("timed by the host, since CUPTI was not found")
        .doesNotContain("\"clock\"");
  }

  @Test
  void aComparisonGoesByTheDevicesTime() throws IOException {
    JsonNode row = compared("--new flags=-cudart=shared");

    assertThat(row.get("base").asDouble()).isEqualTo(20_020);
    assertThat(row.get("new").asDouble()).isEqualTo(60_020);
    assertThat(row.get("clock").asText()).isEqualTo("device-busy");
  }

  @Test
  void theSanitizersFindingIsTheFailure() throws IOException {
    Path sanitizer =
        Fixtures.write(
            tools.resolve("bin/compute-sanitizer"),
            """
            #!/bin/sh
            while case $1 in --log-file=*) cp "$FINDING" "${1#*=}";; --*) ;; *) false;; esac; do shift; done
            exec "$@"
            """);
    assertThat(sanitizer.toFile().setExecutable(true)).isTrue();
    project.cli.with("FINDING", FIXTURES.resolve("overrun.memcheck.txt").toString());

    assertThat(run(1, "-e streams").get("streams").toString())
        .contains(
            "overrun.cu:4: twice(const float *, float *) makes an invalid global read of size 4 bytes");
  }

  @Test
  void thePythonServerReadsTheSameTracer() throws IOException {
    String script =
        """
        import ctypes, benchline_clock
        ran, clock = ctypes.CDLL('libcuda.so.1').stand_in_kernel, benchline_clock.Clock()
        clock.start_tracing()
        ran(1, 900)
        print(clock.time(lambda: (ran(1000, 9000), ran(5000, 11000)))[1].reply())
        print(clock.time(lambda: None)[1].device, clock.notes())
        """;
    Fixtures.run(tools, "gcc", "-shared", "-fPIC", SERVERS + "/benchline_cupti.c", "-o", "t.so");

    assertThat(
            Fixtures.run(
                tools,
                "env",
                "LD_PRELOAD=" + tools.resolve("stand-in.so"),
                "BENCHLINE_CUPTI=libcuda.so.1",
                "BENCHLINE_TRACER=./t.so",
                "PYTHONPATH=" + SERVERS,
                "python3",
                "-B",
                "-c",
                script))
        .contains("clock: device-busy", "nanoseconds: 10000", "None ['timed by the host");
  }

  private JsonNode compared(String more) throws IOException {
    return project.timing(
        0, "k.cu -e streams --base flags=-cudart=shared --new env.SLOWER=1 " + more);
  }

  @Test
  void withNoCountersTheLaunchIsCompared() throws IOException {
    standInNcu("echo '==ERROR== ERR_NVGPUCTRPERM' > \"$log\"");

    JsonNode row = compared("--explain --new 'flags=-cudart=shared -DFACTOR=0.9'");

    assertThat(row.toString())
        .contains(
            "NVreg_RestrictProfilingToAdminUsers=0",
            "not measured: Its code has 3 instructions on doubles where it had 0",
            "Its blocks now take 46.9 KiB of shared memory",
            "holds 8 of its warps where it held 64")
        .doesNotContain("Nothing differs", "layout");
  }

  @Test
  void theCountersOfTheMarkedCallLead() throws IOException {
    project.cli.with("PAGES", FIXTURES.resolve("banks").toString());
    standInNcu(
        "side=${SLOWER:+new}; STAND_IN_MARK=$report \"$@\" && test -f \"$report\" && echo \"${side:-base}\" > \"$report\"");

    JsonNode row = compared("--explain --new flags=-cudart=shared");

    assertThat(row.at("/evidence/0/kind").asText()).isEqualTo("bank-conflict");
    assertThat(row.get("explanation").asText())
        .contains("kernel flip", "at k.cu:10 now conflict 32 ways");
  }

  /** It exports recorded pages, of the side that its report names. */
  private void standInNcu(String profiling) throws IOException {
    Path ncu =
        Fixtures.write(
            tools.resolve("bin/ncu"),
            """
            #!/bin/sh
            case $* in --version | --import* | "--clock-control none "*"--profile-from-start off "*"--kernel-name regex:flip "*) ;; *) exit 1;; esac
            while case $1 in
              --version) exit;;
              --log-file) log=$2; shift;;
              --export | --import) report=$2; shift;;
              --page) exec gzip -dc "$PAGES/$(cat "$report")/$2.csv.gz" > "$log";;
              --csv | --force-overwrite) ;;
              --*) shift;;
              *) false;;
            esac; do shift; done
            """
                + profiling);
    assertThat(ncu.toFile().setExecutable(true)).isTrue();
  }
}
