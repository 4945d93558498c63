package dev.benchline.core.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecTest {
  private static final Path PROGRAMS = Fixtures.FUTHARK.resolve("programs");

  private static List<String> names(String text) {
    return Spec.parse("p.fut", text, "--").datasets().stream()
        .map(dataset -> dataset.entry() + " " + dataset.name())
        .toList();
  }

  @Test
  void everyNameThatFutharkBenchGaveIsGiven() throws IOException {
    List<String> ours = new ArrayList<>();
    for (Program program :
        Programs.find(List.of("."), PROGRAMS::resolve, PROGRAMS, Set.of("fut"))) {
      Spec spec =
          program.name().equals("specfile.fut")
              ? Spec.readSpecFile(PROGRAMS.resolve("specfile.spec"))
              : Spec.read(program.file(), "--");
      spec.datasets()
          .forEach(dataset -> ours.add(program.benchmark(dataset.entry()) + "\t" + dataset.name()));
    }

    assertThat(ours)
        .containsAll(
            Files.readAllLines(PROGRAMS.resolve("NAMES.tsv")).stream()
                .skip(1)
                .map(row -> row.substring(0, row.lastIndexOf('\t')))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"literals.fut", "scripts.fut", "files.fut", "tags.fut"})
  void windowsLineEndsAndTrailingSpacesChangeNothing(String name) throws IOException {
    String text = Files.readString(PROGRAMS.resolve(name));

    assertThat(names(text.replace("\n", " \t\r\n"))).isNotEmpty().isEqualTo(names(text));
  }

  @Test
  void twoBlocksForOneEntryKeepAllTheirDatasets() {
    assertThat(names("-- ==\n-- input { 1 }\n\n-- ==\n-- input { 1 }"))
        .containsExactly("main #0 (\"1i32\")", "main #0 (\"1i32\") (2)");
  }

  @Test
  void onlyAMarkerInTheFirstColumnOpensABlock() {
    assertThat(names("--==\n-- input { 1 }\n  -- ==\n-- input { 2 }")).isEmpty();
  }

  @Test
  void rulesAndHeadingsInCommentsOpenNoBlock() {
    assertThat(Spec.parse("p.py", "# =====\n# == Part one ==\n# Words", "#").datasets()).isEmpty();
    assertThat(names("-- =====\n-- Words")).isEmpty();
  }

  @Test
  void propertiesAndCompileErrorsAreNoBenchmarks() {
    assertThat(names("-- ==\n-- property: sorted\n\n-- ==\n-- error: x { y")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "f (g 1i32) x.0",
        "let (a, b) = f 1i32 in (a[0i32, 1i32], {x=b})",
        "$restore \"t\" \"a\\\"\\955\\&1\"",
        "f (let a = g in a) [[1i32], [2i32]]"
      })
  void scriptsAreNamedAsTheyAreWritten(String script) {
    assertThat(names("-- ==\n-- script input { " + script + " }"))
        .containsExactly("main " + script);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "input { 1 output { 2 }|expected \"}\"",
        "Input { 1 }|keywords are in lower case",
        "input { 1, 2 }|separated by spaces",
        "random input { [n]f32 }|expected a size",
        "\"a\" input { 1 } \"a\" input { 2 }|multiple datasets with name \"a\"",
        "input @|a file name"
      })
  void aBadBlockIsReportedWithItsLine(String line, String problem) {
    assertThatThrownBy(() -> names("def x = 1\n-- ==\n-- " + line))
        .hasMessageStartingWith("p.fut:3:")
        .hasMessageContaining(problem);
  }

  @Test
  void deepScriptsAreRefused() {
    assertThatThrownBy(() -> names("-- ==\n-- script input { " + "(".repeat(50_000)))
        .hasMessageContaining("at most 200 deep");
  }

  @Property(seed = "1")
  void aProgramCutAnywhereGivesDatasetsOrAClearError(
      @ForAll @IntRange(max = 1000) int from, @ForAll @IntRange(max = 60) int length)
      throws IOException {
    String text =
        Files.readString(PROGRAMS.resolve(from % 2 == 0 ? "scripts.fut" : "literals.fut"));
    Throwable problem =
        catchThrowable(() -> names(text.substring(0, from) + text.substring(from + length)));

    assertThat(problem == null || problem instanceof BenchlineException).as("%s", problem).isTrue();
  }

  @Test
  void aProgramHasOneNameHoweverItsPathIsTyped(@TempDir Path root) throws IOException {
    Fixtures.write(root.resolve("suite/p.fut"), "");
    Fixtures.write(root.resolve("suite/.hidden/q.fut"), "");
    Files.createSymbolicLink(root.resolve("link"), root.resolve("suite"));

    assertThat(
            Programs.find(
                List.of("./suite/", "link", "suite/../suite/p.fut"),
                root::resolve,
                root,
                Set.of("fut")))
        .extracting(Program::name, Program::typed)
        .containsExactly(tuple("suite/p.fut", "./suite/p.fut"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "// ==\n\n// input { 1 }",
        "\n//==\n// random input { [2]f32 }",
        "\n  // ==\n  // \"small\" Input @ a.in"
      })
  void aDatasetOutsideAnyBlockIsNotPassedOverInSilence(String text) {
    Spec spec = Spec.parse("a.c", text + "\n// The input is sorted.\n", "//");

    assertThat(spec.datasets()).isEmpty();
    assertThat(spec.warnings())
        .singleElement()
        .asString()
        .startsWith("a.c:3: this dataset is in no test block");
  }
}
