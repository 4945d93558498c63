package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The call that leads an explanation, and what it allocates, under the real profilers. */
@Timeout(600)
@Tag("long")
class BlameIT {
  @TempDir Path folder;

  private static String allocation(JsonNode row) {
    return row.get("evidence")
        .valueStream()
        .filter(one -> one.get("kind").asText().equals("allocation"))
        .map(one -> one.get("text").asText())
        .findFirst()
        .orElse(row.get("explanation") + " " + row.get("gaps"));
  }

  @Test
  void aCopyInALargeNewHunkIsCountedAndProvedByItself() throws IOException {
    Stream.of("gcc", "perf").forEach(Fixtures::installed);
    UserProject project =
        new UserProject(folder)
            .write(
                "p.c",
                """
        #include <stdio.h>
        #include <string.h>
        char table[1 << 20], spare[1 << 20];
        volatile size_t size = sizeof table;
        int main(void) {
          long sum = 0;
          printf("%ld\\n", sum);
        }
        """);
    project.commit();
    project.edit(
        "p.c",
        "  printf",
        """
          for (int i = 0; i < 1000; i++) {
            memcpy(spare, table, size);
            sum += table[i];
          }
          printf""");

    JsonNode row = project.timing(0, "--build 'gcc -O1 -g p.c' --run ./a.out --prove");

    assertThat(allocation(row))
        .isEqualTo("main, at p.c:8, makes about 1,000 copies (0.977 GiB), where it made none.");
    assertThat(row.get("proofText").asText()).startsWith("With the statement at p.c:8 deleted");
  }

  @Test
  void goIsProvedAndCountsItsOwnAllocations() throws IOException {
    Stream.of("go", "perf").forEach(Fixtures::installed);
    UserProject project =
        new UserProject(folder)
            .write("go.mod", "module m\ngo 1.20\n")
            .write(
                "m_test.go",
                """
        package m
        import "testing"
        var kept []byte
        func fill() {
          for i := 0; i < 1; i++ { kept = make([]byte, 8192) }
        }
        func BenchmarkFill(b *testing.B) { for i := 0; i < b.N; i++ { fill() } }
        """);
    project.commit();

    JsonNode row = project.edit("m_test.go", "i < 1;", "i < 100;").timing(0, "--prove");

    assertThat(row.at("/proof/items/0/line").asInt()).isEqualTo(5);
    assertThat(allocation(row))
        .matches("m.fill, at m_test.go:5, makes about 100 allocations .*, where it made 1 .*");
  }

  @Test
  void pythonIsProvedAndCountsByLine() throws IOException {
    UserProject project =
        HarnessProject.PYTEST
            .in(folder)
            .write(
                "test_copy.py",
                """
        ROWS = [0] * 20_000
        def first():
            for _ in range(20):
                row = ROWS[:1]
        def test_first(benchmark):
            benchmark(first)
        """);
    project.commit();

    JsonNode row = project.edit("test_copy.py", "[:1]", "[:]").timing(0, "--filter first --prove");

    assertThat(row.at("/proof/items/0/line").asInt()).isEqualTo(4);
    assertThat(row.at("/lead/0").asText()).contains("in first, at test_copy.py:4");
    assertThat(allocation(row))
        .isEqualTo(
            "first, at test_copy.py:4, makes about 20 allocations (3.05 MiB), where it made none.");
  }
}
