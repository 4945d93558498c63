package dev.benchline.core.importer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.result.ResultFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class HarnessOutputTest {
  private static List<String> times(String text) throws IOException {
    Path file = Files.writeString(Files.createTempFile("results", ""), text);
    try {
      return new ResultFiles()
          .read(file).get(0).measurements().stream()
              .filter(one -> one.series().isTime())
              .map(one -> one.series().label() + " " + one.median().orElse(-1))
              .toList();
    } finally {
      Files.delete(file);
    }
  }

  /** Each benchmark prints before its name, in its first call, and again before its figures. */
  @Property(seed = "1", tries = 200)
  void whatAGoBenchmarkPrintsChangesNoFigure(
      @ForAll @StringLength(max = 12) @Chars({'1', '.', 'x', ' ', '\n'}) String printed)
      throws IOException {
    String output =
        """
        @goos: linux
        pkg: p
        BenchmarkA-2   \t@     100\t        25.00 ns/op\t       0 B/op
        @BenchmarkLong-2\t@1000000000\t         0.5000 ns/op
        PASS
        """;

    assertThat(times(output.replace("@", printed)))
        .containsExactly("BenchmarkA p 25.0", "BenchmarkLong p 0.5");
  }

  @Test
  void catch2sSectionsArePartOfTheName() throws IOException {
    String sort = "<BenchmarkResults name='sort' samples='1'><mean value='%d'/></BenchmarkResults>";

    assertThat(
            times(
                ("<Catch2TestRun><TestCase name='sorting'><Section name='large'>"
                        + sort.repeat(2)
                        + "</Section><Section name='small'>"
                        + sort
                        + "</Section><OverallResult success='true'/></TestCase></Catch2TestRun>")
                    .formatted(8, 9, 1)))
        .containsExactly(
            "sort sorting/large 8.0", "sort #2 sorting/large 9.0", "sort sorting/small 1.0");
  }

  @Test
  void mesonsLogHasEachEntrysTimeOrItsFailure() throws IOException {
    assertThat(
            times(
                """
                {"name": "p:x / whole", "result": "OK", "starttime": 1, "duration": 0.25, "returncode": 0}
                {"name": "x - p:crash", "result": "FAIL", "starttime": 2, "duration": 0.5, "returncode": -11}
                """))
        .containsExactly("whole 2.5E8", "crash -1.0");
  }
}
