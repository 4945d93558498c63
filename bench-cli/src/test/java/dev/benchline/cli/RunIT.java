package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class RunIT {
  @TempDir Path folder;

  private Cli cli;

  @BeforeEach
  void needsFuthark() {
    Fixtures.installed("futhark");
    cli = new Cli(folder).with("CFLAGS", "-O1");
  }

  private void writeLoop(String... datasets) throws IOException {
    Fixtures.write(
        folder.resolve("suite/loop.fut"),
        "-- ==\n-- "
            + String.join("\n-- ", datasets)
            + "\nentry main (n: i64) = loop x = 1i64 for i < n do (x * 31 + i) ^ (x >> 7)");
  }

  @Test
  void theExamplesRunAsTheReadmeSays() throws IOException {
    Cli.Result result =
        new Cli(Fixtures.CHECKOUT)
            .run(0, "run docs/examples/futhark --format json --store " + folder + Cli.BRIEFLY);

    assertThat(result.timings("measurements"))
        .isNotEmpty()
        .allMatch(row -> row.get("status").asText().equals("ok") && row.get("samples").size() == 3);
  }

  @Test
  void twoCommitsAreRecordedAndComparedInEveryFormat() throws IOException {
    writeLoop("\"n\" input { 10000i64 }");
    String first = Fixtures.commit(folder);
    cli.run(0, "run suite" + Cli.BRIEFLY);
    new UserProject(folder).edit("suite/loop.fut", "i < n", "i < n * 5000").commit();
    new Cli(folder.resolve("suite")).with("CFLAGS", "-O1").run(0, "run ./loop.fut" + Cli.BRIEFLY);

    JsonNode row =
        Iterables.getOnlyElement(
            cli.run(3, "compare HEAD~1 HEAD --format json --fail-on suspect")
                .timings("comparisons"));

    assertThat(row.toString())
        .contains(
            "\"benchmark\":\"suite/loop.fut\"",
            "\"verdict\":\"regressed\",\"confirmed\":false",
            "edited");
    assertThat(cli.run(0, "history").stdout()).contains(first.substring(0, 10), "main", "Futhark");
    for (String format : List.of("text", "markdown", "html", "csv")) {
      assertThat(cli.run(0, "compare HEAD~1 main --format " + format).stdout())
          .contains("suite/loop.fut");
    }
    assertThat(Fixtures.run(folder, "git", "status", "--porcelain")).isEmpty();
  }

  @Test
  void futharksOwnToolsReadOurFile() throws IOException {
    writeLoop("\"n\" input { 100000i64 }", "\"wrong\" input { 1i64 } output { 0i64 }");

    cli.run(1, "run ./suite -P --json ours.json --save run.json --no-record" + Cli.BRIEFLY);

    assertThat(Fixtures.run(folder, "futhark", "benchcmp", "ours.json", "ours.json"))
        .contains("./suite/loop.fut", "1.00x");
    Fixtures.run(folder, "futhark", "profile", "ours.json");
    try (Stream<Path> files = Files.walk(folder.resolve("ours.prof"))) {
      assertThat(files).anyMatch(file -> file.endsWith("n.summary"));
    }
    assertThat(cli.run(0, "history --format json").json().get("runs")).isEmpty();
    cli.run(0, "record run.json --store elsewhere");
    assertThat(folder.resolve("elsewhere/attachments")).isNotEmptyDirectory();
  }

  @Test
  void skipCompilationNeedsNoCompilerAndOptionsReachTheServerInOrder() throws IOException {
    writeLoop("input { 1i64 }", "mine input { 2i64 }");
    Fixtures.run(folder, "futhark", "c", "--server", "suite/loop.fut");
    Fixtures.write(folder.resolve("runner"), "#!/bin/sh\necho \"$@\" >options\nexec \"$1\"");

    Cli.Result result =
        cli.run(
            0,
            "run suite --skip-compilation --futhark absent --runner ./runner -p -P -p --help --exclude-case mine --format json"
                + Cli.BRIEFLY);

    assertThat(result.timings("measurements")).hasSize(1);
    assertThat(folder.resolve("options")).content().endsWith("loop -P --help\n");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStoppedRunKeepsWhatItHadFinished(boolean killed) throws IOException {
    writeLoop("\"quick\" input { 1i64 }", "\"endless\" input { 900000000000i64 }");
    Cli.Started run = cli.start("run suite --revision mine" + Cli.BRIEFLY);
    run.awaitMessage("quick");
    List<ProcessHandle> children = run.process().descendants().toList();
    try {
      // A test's processes may have SIGINT ignored; SIGTERM takes the same path.
      Fixtures.run(
          folder, "sh", "-c", "kill -" + (killed ? "KILL " : "TERM ") + run.process().pid());

      assertThat(run.finish().exitCode()).isEqualTo(killed ? 137 : 143);
      assertThat(children).isNotEmpty().allMatch(child -> killed || !child.isAlive());
    } finally {
      children.forEach(ProcessHandle::destroyForcibly);
    }

    Cli.Result shown = cli.run(0, "show mine --format json");
    assertThat(shown.json().get("interrupted").asBoolean()).isTrue();
    assertThat(shown.timings("measurements"))
        .map(row -> row.get("dataset").asText())
        .containsExactly("quick");
  }
}
