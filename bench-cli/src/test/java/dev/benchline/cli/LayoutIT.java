package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each program gives as its time where a function lies in its cache line, so the verdicts are
 * exact.
 */
@Timeout(600)
class LayoutIT {
  private static final String C =
      """
      #include <stdio.h>
      __attribute__((aligned(64))) void first(void) { __asm__(".skip 4"); }
      void gap(void) { __asm__(".skip 8"); }
      void hot(void) {}
      int main(void) { printf("BenchmarkN 1 %d ns/op\\n", 100 + (int)((long)hot % 64)); }
      """;

  @TempDir Path folder;
  private UserProject project;

  @BeforeEach
  void startProject() {
    Fixtures.installed("gcc");
    project = new UserProject(folder);
  }

  private void commit(String build) throws IOException {
    project
        .write(
            "benchline.toml",
            "[commands.c]\nresults = 'auto'\nbuild = '%s'\nrun = './n'".formatted(build))
        .commit();
  }

  private void moveC() throws IOException {
    project.write("n.c", C).write("Makefile", "CFLAGS = -fno-toplevel-reorder -O1\nn:");
    commit("make");
    project.edit("n.c", "skip 8", "skip 40");
  }

  private JsonNode timing(int exitCode, String options) throws IOException {
    return Iterables.getOnlyElement(
        project
            .cli
            .run(exitCode, "ab --format json --fail-on suspect,incomplete" + options)
            .timings("comparisons"));
  }

  private void assertIsOnlyLayout() throws IOException {
    JsonNode row = timing(0, " --prove");
    assertThat(row.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(row.at("/evidence/0/kind").asText()).isEqualTo("layout");
    assertThat(row.has("proof")).isFalse();
  }

  @Test
  void codeThatOnlyMovedTripsNoGateAndBlamesNoHunk() throws IOException {
    moveC();

    assertIsOnlyLayout();
  }

  @Tag("long")
  @Test
  void aChangeIsReportedAndProvedAtTheSizeThatSurvives() throws IOException {
    moveC();
    project.edit("n.c", "100 +", "110 +");

    JsonNode row = timing(3, " --prove");
    assertThat(row.get("ratio").asDouble()).isCloseTo(1.1, Offset.offset(1e-6));
    assertThat(row.at("/proof/items").findValuesAsText("line")).containsExactly("5");
  }

  @Tag("long")
  @Test
  void theFirstVerdictStandsWhereFlagsDifferOrDoNotArrive() throws IOException {
    moveC();

    project.edit("Makefile", "-O1", "-O1 -fno-common");
    assertThat(timing(3, "").has("evidence")).isFalse();
    project.edit("Makefile", "-fno-common", "\nCC = $(shell PATH=/usr/bin:/bin; command -v gcc)");
    assertThat(timing(3, "").get("caveats").toString()).contains("reached no compiler");
  }

  @Tag("long")
  @Test
  void goIsAlignedWhateverItsOwnLinkerFlags() throws IOException {
    Fixtures.installed("go");
    project
        .write("go.mod", "module n\ngo 1.20\n")
        .write(
            "n.go",
            """
        package main
        import ("fmt"; "reflect")
        const cost = 0
        func main() {
          time := 100
          for _, f := range []any{fmt.Print, fmt.Printf, fmt.Fprint, fmt.Sprint, fmt.Sscan, fmt.Errorf,
              fmt.Sprintf, fmt.Sscanf, fmt.Append, fmt.Scan, reflect.ValueOf, reflect.DeepEqual, main} {
            if reflect.ValueOf(f).Pointer() % 64 != 0 { time = 100 + cost }
          }
          fmt.Println("BenchmarkN 1", time, "ns/op")
        }
        """);
    commit("go build -ldflags=-w");
    project.edit("n.go", "cost = 0", "cost = 20");

    assertIsOnlyLayout();
  }

  @Tag("long")
  @Test
  void rustIsAlignedWhateverItsOwnFlags() throws IOException {
    Fixtures.installed("cargo");
    project
        .write("Cargo.toml", "[package]\nname = 'n'\nversion = '0.1.0'\n")
        .write(
            "src/main.rs",
            """
        fn a() {} fn b() {} fn c() {} fn d() {}
        fn main() {
          let moved = [a, b, c, d].iter().any(|f: &fn()| *f as usize % 64 != 0);
          println!("BenchmarkN 1 {} ns/op", if moved { 100 + 0 } else { 100 });
        }
        """);
    commit("RUSTFLAGS=-Cdebuginfo=0 cargo build --target-dir target && cp target/debug/n .");
    project.edit("src/main.rs", "+ 0", "+ 20");

    assertIsOnlyLayout();
  }
}
