package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
@Tag("long")
class JmhIT {
  private static final String LIBRARY = "src/main/java/spin/Spin.java";

  @TempDir Path folder;

  private static String pom(String artifact, String... dependencies) {
    StringBuilder listed = new StringBuilder();
    for (String dependency : dependencies) {
      listed.append(
          dependency.replaceFirst(
              "(.*):(.*):(.*)",
              "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>"));
    }
    return """
        <project><modelVersion>4.0.0</modelVersion>
        <groupId>invalid.example</groupId><artifactId>%s</artifactId><version>1</version>
        <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
        <dependencies>%s</dependencies></project>
        """
        .formatted(artifact, listed);
  }

  @Test
  void aSlowdownOfTheLibraryIsFoundAndExplainedFromAProjectOfBenchmarksBesideIt()
      throws IOException {
    Fixtures.installed("mvn");
    UserProject project =
        new UserProject(folder)
            .write("pom.xml", pom("spin"))
            .write(
                LIBRARY,
                """
                package spin;
                public class Spin {
                  public static int spin(int start) {
                    int x = start;
                    for (int i = 0; i < 1000; i++) x = x * 33 + (x >> 7);
                    return x;
                  }
                }
                """)
            .write(
                "speed/pom.xml",
                pom(
                    "speed",
                    "invalid.example:spin:1",
                    "org.openjdk.jmh:jmh-core:1.37",
                    "org.openjdk.jmh:jmh-generator-annprocess:1.37"))
            .write(
                "speed/src/test/java/spin/Speed.java",
                """
                package spin;
                import org.openjdk.jmh.annotations.*;
                public class Speed {
                  @State(Scope.Thread) public static class Start { @Param("7") int at; }
                  @State(Scope.Thread) public static class Checked {
                    @TearDown public void check() { throw new IllegalStateException("left open"); }
                  }
                  @Benchmark public int[] work(Start start) {
                    System.out.print("");
                    return new int[] {Spin.spin(start.at)};
                  }
                  @Benchmark @BenchmarkMode(Mode.SingleShotTime) public void fails(Checked state) {}
                }
                """);
    project.commit();
    project.edit(LIBRARY, "1000", "100000");
    project.cli.with("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");

    Cli.Result result =
        project.cli.run(1, "ab --explain -p=-wi=2 -p=-r=10ms" + UserProject.LOOSELY);

    List<JsonNode> rows = result.timings("comparisons");
    assertThat(rows).hasSize(2);
    assertThat(rows.get(0).toString()).contains("spin.Speed.fails", "left open");
    JsonNode work = rows.get(1);
    assertThat(work.get("dataset").asText()).isEqualTo("thrpt at=7");
    assertThat(work.get("verdict").asText()).isEqualTo("regressed");
    assertThat(work.at("/evidence/0/name").asText()).as(work.toString()).isEqualTo("Spin.spin");
    assertThat(result.json().get("comparisons").findValuesAsText("metric"))
        .contains("gc.alloc.rate.norm");
    assertThat(project.shell("git status --porcelain")).isEqualTo("M " + LIBRARY);
  }
}
