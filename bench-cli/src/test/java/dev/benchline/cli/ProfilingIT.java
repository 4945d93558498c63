package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** perf, Callgrind and pprof are real. */
@Timeout(600)
class ProfilingIT {
  private static final String WALK =
      """
    // ==
    // random input { [512][512]i32 }
    #pragma benchline entry main = total(n, m, xs: [n][m]i32) -> i32
    __attribute__((noinline)) static int sum(int n, int m, const int *xs) {
      unsigned sum = 0;
      for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) sum += (unsigned)xs[i * m + j];
      return (int)sum;
    }
    int total(int n, int m, const int *xs) { return sum(n, m, xs); }
    """;
  private static final String SPIN =
      """
    #include <stdlib.h>
    volatile long sink;
    __attribute__((noinline)) void spin(long steps) { for (long i = 0; i < steps; i++) sink += i; }
    int main(int argc, char **argv) { spin(atol(argv[argc - 1])); }
    """;

  @TempDir Path folder;
  private UserProject project;

  @BeforeEach
  void requireTools() {
    Stream.of("gcc", "perf", "valgrind").forEach(Fixtures::installed);
    project = new UserProject(folder);
  }

  private static JsonNode metric(JsonNode rows, String start) {
    return rows.valueStream()
        .filter(row -> row.get("metric").asText().startsWith(start))
        .findAny()
        .orElseThrow();
  }

  @Test
  void aWalkByColumnsIsTracedToItsLineAndItsCacheMisses() throws IOException {
    project.write("k.c", WALK).commit();
    project.edit("k.c", "i * m + j", "j * m + i");

    JsonNode row =
        Iterables.getOnlyElement(
            project
                .cli
                .run(0, "ab k.c --explain --save .git/ab.json --format json")
                .timings("comparisons"));

    assertThat(row.get("explanation").asText())
        .contains("of the extra time is in sum", "k.c:7", "cache misses");
    assertThat(row.at("/evidence/0/share").asDouble()).isGreaterThan(0.5);
    assertThat(project.cli.run(0, "show .git/ab.json").stdout())
        .contains("The hot lines of sum", "xs[j * m + i]");
    assertThat(project.cli.run(0, "show .git/ab.json --format html").stdout())
        .contains("class=\"flame\"", "j &lt; m");
  }

  @Test
  void callgrindStandsInForAPerfThatIsForbidden() throws IOException {
    project
        .write("k.c", WALK)
        .write("bin/perf", "#!/bin/sh\nexit 255\n")
        .shell("chmod +x bin/perf");
    project.commit();
    project
        .edit("k.c", "i * m + j", "j * m + i")
        .cli
        .with("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));

    assertThat(project.cli.run(0, "ab k.c --explain").stdout())
        .contains("by Callgrind's estimate, is in sum");
  }

  @Test
  void anExecutableIsExplainedAndItsInstructionsSeeHalfAPercent() throws IOException {
    project.write("spin.c", SPIN).shell("gcc -O1 -g spin.c -o spin");

    assertThat(
            project
                .cli
                .run(0, "vs './spin 100000' './spin 30000000' --explain --threshold 100%")
                .stdout())
        .contains("is in spin", "spin.c:3");
    JsonNode rows =
        project
            .cli
            .run(0, "vs './spin 1000000' './spin 1005000' --counters" + UserProject.LOOSELY)
            .json()
            .get("comparisons");
    assertThat(metric(rows, "instructions").get("verdict").asText()).isEqualTo("regressed");
    assertThat(metric(rows, "instructions").get("ratio").asDouble()).isBetween(1.004, 1.006);
    assertThat(metric(rows, "time").get("verdict").asText()).isNotEqualTo("regressed");
  }

  @Test
  void aRunCountsOnlyTheCallAndRecordsIt() throws IOException {
    project.write("k.c", WALK).commit();

    JsonNode rows =
        project
            .cli
            .run(0, "run k.c --counters --format json" + Cli.BRIEFLY)
            .json()
            .get("measurements");

    assertThat(metric(rows, "instructions").get("median").asDouble())
        .isBetween(512.0 * 512, 10.0 * 512 * 512);
    assertThat(project.cli.run(0, "show HEAD").stdout())
        .contains("instructions", "cache-misses", "branch-misses");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "perf record -q -N -g -e cpu-clock -o perf.data ./spin 100000000 && perf script -i perf.data >out",
        "valgrind -q --tool=callgrind --callgrind-out-file=out ./spin 1000000"
      })
  void profileReadsWhatAProfilerWrote(String command) throws IOException {
    project.write("spin.c", SPIN).shell("gcc -O1 spin.c -o spin && " + command);

    assertThat(project.cli.run(0, "profile out --format json").json().at("/rows/0/key").asText())
        .isEqualTo("spin");
  }

  @Test
  void profileReadsPprof() throws IOException {
    HarnessProject.GO
        .in(folder)
        .shell("go test -bench=/work -benchtime=0.3s -cpuprofile=cpu.pprof");

    assertThat(project.cli.run(0, "profile cpu.pprof").stdout())
        .contains("example.invalid/spin.spin");
  }
}
