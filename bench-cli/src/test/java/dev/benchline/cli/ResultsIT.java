package dev.benchline.cli;

import static dev.benchline.cli.UserProject.LOOSELY;
import static dev.benchline.cli.UserProject.kernel;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A wrong result is never a win, and history holds what it says. */
@Timeout(600)
class ResultsIT {
  private static final String SUM =
      """
      // ==
      // random input { [100000]f32 } auto output
      #pragma benchline entry main = f(n, xs: [n]f32) -> f32
      float f(int n, const float *xs) { float s = 0; for (int i = 0; i < n; i++) s += xs[i]; return s; }
      """;

  @TempDir Path folder;
  private UserProject project;

  @BeforeEach
  void startProject() {
    Fixtures.installed("gcc");
    project = new UserProject(folder);
  }

  @Test
  void aFastWrongResultFailsFirstInEveryReportUnlessItIsMeant() throws IOException {
    project.write("sum.c", SUM).commit();
    project.edit("sum.c", "return s;", "return __builtin_nanf(\"\");");

    Cli.Result wrong = project.cli.run(1, "ab sum.c --save ab.json" + LOOSELY);
    assertThat(wrong.json().at("/comparisons/0").toString())
        .contains("\"metric\":\"result\"", "\"verdict\":\"failed\"", "got f32.nan");
    assertThat(wrong.timings("comparisons"))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(row.get("ratio").asDouble()).isLessThan(0.5);
              assertThat(row.get("verdict").asText()).isNotEqualTo("improved");
            });
    assertThat(project.cli.run(0, "comment ab.json").stdout())
        .contains("the result differs")
        .doesNotContain("improved");

    project.write("benchline.toml", "allow-different-results = true");
    assertThat(project.timing(0, "sum.c").get("verdict").asText()).isEqualTo("improved");
  }

  @Test
  void aBaseThatDiffersFromItselfIsReportedAndDoesNotFail() throws IOException {
    project.write("k.c", kernel("#include <unistd.h>", "getpid()"));

    assertThat(project.timing(0, "k.c --new flags=-O1 --measure-identical").toString())
        .contains("differs from itself");
  }

  @Test
  @Tag("long")
  void aMiscompileIsHeldToTheBasesOutputAndBisected() throws IOException {
    project
        .write("k.c", kernel("", "N").replace("{ 1 }", "{ 1 } auto output"))
        .write("cc", "#!/bin/sh\nexec gcc -DN=1 \"$@\"")
        .commit();
    project.commit();
    String culprit = project.edit("cc", "N=1", "N=2").commit();
    project.commit();

    assertThat(
            project
                .cli
                .run(0, "bisect k.c --compiler ./cc --good HEAD~3" + LOOSELY)
                .json()
                .get("culprit")
                .asText())
        .isEqualTo(culprit);
  }

  @Test
  @Tag("long")
  void aTimeOutFarAboveTheGoodEndIsBisectedAsASlowdown() throws IOException {
    project.write("k.c", kernel("#include <unistd.h>", "sleep(0)")).commit();
    String culprit = project.edit("k.c", "sleep(0)", "sleep(100)").commit();
    project.commit();

    assertThat(
            project
                .cli
                .run(0, "bisect k.c --good HEAD~2 --timeout 1" + LOOSELY)
                .json()
                .get("culprit")
                .asText())
        .isEqualTo(culprit);
  }

  @Test
  void aRunThatDependsOnAnUntrackedFileIsDirtyAndNoBase() throws IOException {
    project.write("k.c", kernel("#include \"n.h\"", "N")).commit();
    project.write("n.h", "#define N 1");

    assertThat(
            project
                .cli
                .run(0, "run k.c --save run.json --format json" + Cli.BRIEFLY)
                .json()
                .at("/revision/dirty")
                .asBoolean())
        .isTrue();
    assertThat(project.cli.run(2, "compare HEAD run.json").stderr())
        .contains("uncommitted changes, so it cannot be a base");
  }

  @Test
  void aRunUnderAdHocFlagsDoesNotTakeItsCommitsPlace() throws IOException {
    project.write("k.c", kernel("", "1")).commit();
    String plain =
        project
            .cli
            .run(0, "run k.c --format json" + Cli.BRIEFLY)
            .timings("measurements")
            .toString();

    assertThat(
            new Cli(folder)
                .with("CFLAGS", "-O0")
                .run(0, "run k.c --format json" + Cli.BRIEFLY)
                .timings("measurements")
                .get(0)
                .get("variant")
                .asText())
        .isEqualTo("gcc with CFLAGS=-O0");
    assertThat(project.cli.run(0, "show HEAD --format json").timings("measurements"))
        .hasToString(plain);
  }
}
