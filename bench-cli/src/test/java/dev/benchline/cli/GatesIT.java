package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pull request is green only if it was judged, and an ordinary one is. */
class GatesIT {
  private static final String GATED = "ab . --fail-on all" + UserProject.LOOSELY;

  @TempDir Path folder;
  private UserProject project;
  private Cli cli;

  @BeforeEach
  void commitBase() throws IOException {
    project =
        new UserProject(folder)
            .write("a.c", UserProject.kernel("", "1"))
            .write("b.c", UserProject.kernel("", "2"));
    project.write("benchline.toml", "").commit();
    cli = project.cli;
  }

  private JsonNode rowOf(String benchmark, Cli.Result result) throws IOException {
    return result.timings("comparisons").stream()
        .filter(row -> row.get("benchmark").asText().equals(benchmark))
        .findAny()
        .orElseThrow();
  }

  @Test
  void aBaseThatDoesNotBuildIsIncomplete() throws IOException {
    project.edit("b.c", "return", "retrun").commit();
    project.edit("b.c", "retrun", "return");

    assertThat(cli.run(3, GATED).stderr()).contains("incomplete tripped");
  }

  @Test
  void aTypoThatDropsABenchmarkIsIncomplete() throws IOException {
    project.edit("b.c", "// ==", "// = =");

    assertThat(cli.run(3, GATED).stderr()).contains("incomplete tripped", "removed tripped");
  }

  @Test
  void aRemovalTripsTheGateUntilItIsDeclared() throws IOException {
    Files.delete(folder.resolve("b.c"));
    assertThat(cli.run(3, GATED).stderr()).contains("removed tripped").doesNotContain("incomplete");

    project.write("benchline.toml", "removed = ['./b.c']");
    cli.run(0, GATED + " --save ab.json");
    cli.run(0, "comment ab.json --fail-on all");
  }

  @Test
  void anotherInputGivesNoVerdictAndIsIncompleteUntilItIsDeclared() throws IOException {
    cli.run(0, "run . --save old.json" + Cli.BRIEFLY);
    project.edit("b.c", "input { 1 }", "input { 5 }");
    cli.run(0, "run . --save new.json" + Cli.BRIEFLY);
    cli.run(3, "compare old.json new.json --fail-on incomplete");

    JsonNode row = rowOf("b.c", cli.run(3, GATED));
    assertThat(row.get("verdict").asText()).isEqualTo("inconclusive");

    String hash = row.get("caveats").get(0).asText().replaceFirst(".*\"(\\w+)\".*", "$1");
    project.write("benchline.toml", "changed-inputs = ['" + hash + "']");
    assertThat(rowOf("b.c", cli.run(0, GATED)).get("verdict").asText()).isEqualTo("inconclusive");
  }

  @Test
  void aCommandWithLessDataHasNotImproved() throws IOException {
    project
        .write("pause.txt", "0.05")
        .write("benchline.toml", "[commands.c]\nrun = 'xargs sleep < pause.txt'")
        .commit();
    project.write("pause.txt", "0");

    assertThat(project.timing(3, "c --fail-on all").get("verdict").asText())
        .isEqualTo("inconclusive");
  }

  @Test
  void newBenchmarksThatTheBaseCannotBuildTripNothing() throws IOException {
    project
        .write("new.h", "#define NEW 3\n")
        .write("new.c", UserProject.kernel("#include \"new.h\"", "NEW"))
        .write("Makefile", "tool:\n\ttrue\n")
        .write("benchline.toml", "[commands.tool]\nbuild = 'make tool'\nrun = 'true'");

    Cli.Result result = cli.run(0, GATED);

    assertThat(List.of(rowOf("new.c", result), rowOf("tool", result)))
        .allMatch(row -> row.get("verdict").asText().equals("added"));
  }

  @Test
  void aGateThatCanNeverTripIsRefused() throws IOException {
    project
        .write("old.csv", "benchmark,value,unit\na,1,ms\n")
        .write("new.csv", "benchmark,value,unit\na,100,ms\n");

    assertThat(cli.run(2, "comment new.csv --base old.csv --fail-on regression").stderr())
        .contains("suspect");
    assertThat(cli.run(2, "compare old.csv new.csv --fail-on all").stderr()).contains("suspect");
    cli.run(3, "comment new.csv --base old.csv --fail-on all,suspect");
  }
}
