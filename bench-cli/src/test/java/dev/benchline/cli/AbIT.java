package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Asserts nothing of live timings but a gross slowdown. */
@Timeout(600)
class AbIT {
  private static final String LOOP =
      "-- ==\n-- \"n\" input @ n.in\nentry main (n: i64) = loop x = 1i64 for i < n * WORK do (x * 31 + i) ^ (x >> 7)\n";

  @TempDir static Path sharedStore;
  @TempDir Path folder;

  private Cli cli;

  @BeforeEach
  void writeSuite() throws IOException {
    Fixtures.installed("futhark");
    cli = new Cli(folder).with("BENCHLINE_STORE", sharedStore.toString());
    writeLoop(folder, 1);
  }

  private static void writeLoop(Path root, int work) throws IOException {
    Fixtures.write(root.resolve("suite/loop.fut"), LOOP.replace("WORK", Integer.toString(work)));
    Fixtures.write(root.resolve("suite/n.in"), "200000i64");
  }

  private static JsonNode timing(Cli.Result result) throws IOException {
    return Iterables.getOnlyElement(result.timings("comparisons"));
  }

  @Test
  void aSlowdownInTheWorkingTreeIsConfirmedSavedAndRepeatable() throws IOException {
    Fixtures.write(folder.resolve(".gitignore"), "*.in\n*.json");
    Fixtures.commit(folder);
    Cli.Result same = cli.run(0, "ab suite --format json --fail-on suspect,incomplete");
    assertThat(timing(same).toString())
        .contains("\"verdict\":\"unchanged\",\"confirmed\":true", "\"pairs\":[]");
    assertThat(same.json().at("/newRun/toolchains/0/environment/CFLAGS").asText())
        .contains("-falign-loops=64");
    writeLoop(folder, 10);

    Cli.Result slower =
        cli.run(3, "ab suite --allow-different-results --fail-on regression --save ab.json");

    assertThat(slower.stdout())
        .contains("regressed", "× slower (", "edited", "the result differs from the base's");

    assertThat(Fixtures.run(folder, "git", "status", "--porcelain", "--branch"))
        .isEqualTo("## main\n M suite/loop.fut");
    assertThat(cli.run(0, "show ab.json --store elsewhere").stdout()).isEqualTo(slower.stdout());
    assertThat(cli.run(0, "show ab.json --format html").stdout()).contains("<svg");
    String repeat = timing(cli.run(0, "show ab.json --format json")).get("command").asText();
    assertThat(
            timing(cli.run(0, repeat.replaceFirst("^benchline", "") + " --format json"))
                .get("ratio")
                .asDouble())
        .isGreaterThan(3);
  }

  @Test
  void aWrongSideIsFailedAndOnlyTheNewOneFailsTheCommand() throws IOException {
    writeLoop(folder.resolve("good"), 1);
    Fixtures.write(
        folder.resolve("bad/suite/loop.fut"),
        "-- ==\n-- \"n\" input { 1i64 } output { 0i64 }\nentry main (n: i64) = n");
    Fixtures.write(
        folder.resolve("bad/suite/new.fut"), "-- ==\n-- input { 1i64 }\nentry main (n: i64) = n");

    assertThat(
            cli.run(1, "ab --base dir=good --new dir=bad suite --format json --fail-on failed")
                .timings("comparisons"))
        .map(row -> row.get("verdict").asText())
        .containsExactly("failed", "added");
    assertThat(
            cli.run(0, "ab suite --base dir=bad --new dir=good --format json --fail-on failed")
                .timings("comparisons"))
        .map(row -> row.get("verdict").asText())
        .containsExactly("failed", "removed");
  }

  @Tag("long")
  @Test
  void eachRevisionGetsItsOwnCompilerFromOneWorktreeWithItsSubmodules() throws IOException {
    Path compiler = folder.resolve("compiler");
    Fixtures.write(folder.resolve("part/work"), "1");
    Fixtures.commit(folder.resolve("part"));
    Fixtures.write(
        compiler.resolve("futhark"),
        "#!/bin/sh\n[ $1 != c ] || sed -i 's/n [*] 1 /n * WORK /' $2\nexec futhark \"$@\"\n");
    String empty = Fixtures.commit(compiler);
    Fixtures.run(
        compiler,
        "git",
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "--quiet",
        "add",
        "../part");
    String fast = Fixtures.commit(compiler);
    Fixtures.write(folder.resolve("part/work"), "10");
    Fixtures.commit(folder.resolve("part"));
    Fixtures.run(compiler.resolve("part"), "git", "pull", "--quiet");
    String slow = Fixtures.commit(compiler);
    Fixtures.write(
        folder.resolve("benchline.toml"),
        """
        allow-different-results = true
        [compiler]
        repo = "compiler"
        executable = "cc"
        cache-limit = "1 B"
        build = '''
          work=$(cat part/work)
          echo "$BENCHLINE_REVISION" >>"$BENCHLINE_BUILD/log"
          sed "s/WORK/$work/" futhark >"$BENCHLINE_INSTALL/cc"
          chmod +x "$BENCHLINE_INSTALL/cc"
        '''
        """);
    Cli own = new Cli(folder);

    assertThat(
            timing(own.run(0, "ab suite --base rev=HEAD~1 --format json")).get("verdict").asText())
        .isEqualTo("regressed");
    assertThat(
            own.run(0, "run suite --format json --rev " + empty + ".." + Cli.BRIEFLY)
                .timings("measurements"))
        .map(row -> row.get("revision").asText())
        .containsExactly(fast, slow);
    assertThat(own.run(1, "ab suite --new rev=" + empty).stdout())
        .contains("the compiler does not build at " + empty.substring(0, 10));
    Fixtures.write(compiler.resolve("futhark"), "#!/bin/sh\necho uncommitted >&2; [ $1 != c ]");
    assertThat(own.run(1, "ab suite").stdout()).contains("uncommitted");

    try (Stream<Path> logs =
        Files.find(
            folder.resolve(".benchline"), 4, (path, attributes) -> path.endsWith("build/log"))) {
      assertThat(Files.readAllLines(logs.findAny().orElseThrow()))
          .as("the limit evicted the second build")
          .startsWith(fast, slow, slow)
          .hasSize(4);
    }
    assertThat(Fixtures.run(compiler, "git", "status", "--porcelain", "--branch"))
        .isEqualTo("## main\n M futhark");
    assertThat(Fixtures.run(compiler, "git", "worktree", "list").lines()).hasSize(2);
    own.run(0, "prune --days 0 --caches-only");
    assertThat(own.run(1, "run suite").stderr()).contains("Building the compiler");
  }

  @Test
  void sidesThatDoNotFitTogetherTakeTurnsWhole() throws IOException {
    Fixtures.write(
        folder.resolve("one-at-a-time"),
        "#!/bin/sh\nexec flock --nonblock " + folder.resolve("locks/device") + " \"$@\"");
    Fixtures.write(folder.resolve("benchline.toml"), "writable = ['locks']");
    Files.createDirectory(folder.resolve("locks"));

    JsonNode row =
        timing(
            cli.run(
                0,
                "ab suite --new env.X=1 --runner ./one-at-a-time --threshold 1000% --format json"));

    assertThat(row.get("caveats").toString()).contains("whole processes took turns");
    assertThat(row.get("pairs"))
        .isNotEmpty()
        .noneMatch(pair -> pair.get("alternating").asBoolean());
  }

  @Test
  void theBudgetCutsEvenOneEndlessCallShort() throws IOException {
    Fixtures.write(folder.resolve("suite/n.in"), "900000000000000i64");

    assertThat(
            timing(
                    cli.run(
                        3, "ab suite --new env.X=1 --budget 1 --fail-on incomplete --format json"))
                .get("verdict")
                .asText())
        .isEqualTo("inconclusive");
  }

  @Test
  void aSecondBenchlineWaitsAndSaysSo() throws IOException {
    cli.with("BENCHLINE_LOCK", folder.resolve("lock").toString());
    Cli.Started first = cli.start("run suite --min-seconds 600 --no-record");
    Cli.Started second;
    try {
      first.awaitMessage("Measuring");
      second = cli.start("run suite --no-record" + Cli.BRIEFLY);
      second.awaitMessage("Waiting for another Benchline");
    } finally {
      first.process().destroy();
    }

    assertThat(first.finish().stdout()).contains("interrupted");
    assertThat(second.finish().exitCode()).isZero();
  }

  @Test
  void variantsAreSetSideBySideOverTheBaseline() throws IOException {
    Fixtures.write(
        folder.resolve("benchline.toml"),
        "baseline = 'plain'\n[variants.plain]\n[variants.debug]\nenv.CFLAGS = '-O0'");

    Cli.Result result =
        cli.run(0, "run suite --variant debug,plain --format json --save run.json" + Cli.BRIEFLY);

    assertThat(result.timings("measurements"))
        .map(row -> row.get("variant").asText())
        .containsExactly("plain", "debug");
    assertThat(result.json().at("/speedups/0/speedup").asDouble()).isOne();
    assertThat(cli.run(0, "show run.json").stdout()).contains("debug against plain", " slower)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ab suite|no git repository",
        "ab suite --base rv=1|KEY is rev",
        "ab suite --new variant=x|no [variants.x]",
        "ab suite --new dir=x|no such file",
        "ab suite --new backend=nope|unknown backend"
      })
  void aBadSideIsBadUsage(String arguments, String message) throws IOException {
    assertThat(cli.run(2, arguments).stderr()).contains(message);
  }
}
