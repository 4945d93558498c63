package dev.benchline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Revision;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryIT {
  private static final String PROGRAM =
      """
      // ==
      // input { 100000i64 }
      #include <stdint.h>

      #pragma benchline entry main = spin(n: i64) -> i64
      int64_t spin(int64_t n) {
        volatile int64_t sum = 0;
        for (int64_t i = 0; i < n * %s; i++) sum += i;
        return n;
      }
      """;

  @TempDir Path folder;
  private Cli cli;

  @BeforeEach
  void open() {
    cli = new Cli(folder);
  }

  private String commit(String work) throws IOException {
    Fixtures.write(folder.resolve("spin.c"), PROGRAM.formatted(work));
    return Fixtures.commit(folder);
  }

  private void csv(String name, int revisions, int benchmarks) throws IOException {
    StringBuilder text = new StringBuilder("benchmark,commit,value,unit\n");
    for (int r = 0; r < revisions; r++) {
      for (int b = 0; b < benchmarks; b++) {
        text.append(
            "b%d,%s-%d,%d,ms\n".formatted(b, name, r, (b == 0 && r >= 12 ? 150 : 100) + r % 2));
      }
    }
    Fixtures.write(folder.resolve(name + ".csv"), text.toString());
  }

  private List<String> select(String sql) throws IOException {
    return cli.run(0, "query \"" + sql + "\" --format csv").stdout().lines().skip(1).toList();
  }

  @Test
  @Tag("long")
  void bisectStepsRoundABrokenCommitAndResumes() throws IOException {
    Fixtures.installed("gcc");
    String good = commit("1");
    commit("1");
    commit("no such name");
    commit("1");
    String culprit = commit("6");
    commit("6");
    String command = "bisect spin.c --threshold 50% --format json --good " + good;

    Cli.Started first = cli.start(command);
    first.awaitMessage(
        Fixtures.run(folder, "git", "rev-parse", "--short=10", "HEAD~3") + " against");
    first.process().destroyForcibly();
    first.finish();
    Cli.Result resumed = cli.run(0, command);

    assertThat(resumed.stderr()).contains("as measured before the interruption");
    assertThat(resumed.json().get("culprit").asText()).isEqualTo(culprit);
    assertThat(Fixtures.run(folder, "git", "status", "--porcelain")).isEmpty();
  }

  @Test
  void anAnchoredRunHasItsRatioAndFindsItsBase() throws IOException {
    Fixtures.installed("gcc");
    String anchor = commit("1");
    cli.run(0, "run spin.c" + Cli.BRIEFLY);
    commit("8");
    cli.run(0, "run spin.c --anchor HEAD~1" + Cli.BRIEFLY);

    assertThat(select("SELECT anchor, anchor_ratio > 2 FROM measurements WHERE anchor IS NOT NULL"))
        .containsExactly(anchor + ",true");
    assertThat(cli.run(0, "compare HEAD").stdout())
        .contains(anchor.substring(0, 10) + " (the parent)");
  }

  @Test
  void anAcceptedStepStaysClosedWhenTheDatabaseIsRebuilt() throws IOException {
    csv("v", 24, 3);
    cli.run(0, "record v.csv");
    assertThat(cli.run(0, "changes --format json").timings("changes"))
        .singleElement()
        .matches(step -> step.get("revision").asText().equals("v-12"));
    cli.run(0, "changes --accept v-12 --note safer");
    Files.delete(folder.resolve(".benchline/history.duckdb"));

    assertThat(cli.run(0, "changes --format json").timings("changes")).isEmpty();
    assertThat(cli.run(0, "changes --all").stdout()).contains("accepted: safer");
  }

  @Test
  @Tag("long")
  void eightWritersAndOneThatIsKilledLoseNothingThatWasAcknowledged() throws IOException {
    csv("killed", 300, 100);
    Cli.Started killed = cli.start("record killed.csv");
    List<Cli.Started> writers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      csv("w" + i, 2, 100);
      writers.add(cli.start("record w" + i + ".csv"));
    }
    while (killed.process().isAlive()
        && new Store(folder.resolve(".benchline")).runIds().size() < 100) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
    }
    killed.process().destroyForcibly();
    killed.finish();
    for (Cli.Started writer : writers) {
      assertThat(writer.finish().exitCode()).isZero();
    }

    assertThat(select("SELECT count(*) FROM runs WHERE revision LIKE 'w%'")).containsExactly("16");
    assertThat(select("SELECT DISTINCT count(*) FROM measurements GROUP BY run"))
        .containsExactly("100");
  }

  /** A limit on the size of files fails writes as a full disk does, and needs no privilege. */
  @Test
  void aFullDiskRefusesARunWholeOrKeepsItWhole() throws IOException {
    csv("small", 1, 1);
    csv("large", 1, 3000);
    String limited = "ulimit -f 200; \"$0\" record $1 >/dev/null 2>&1; echo $?";
    String launcher = Cli.LAUNCHER.toString();

    assertThat(Fixtures.run(folder, "sh", "-c", limited, launcher, "small.csv")).isEqualTo("0");
    assertThat(Fixtures.run(folder, "sh", "-c", limited, launcher, "large.csv")).isEqualTo("2");
    assertThat(select("SELECT revision FROM measurements")).containsExactly("small-0");
  }

  @Test
  void pruningTakesOnlyTheRunsThatNoTagOrBranchReaches() throws IOException {
    Fixtures.write(folder.resolve("one.csv"), "benchmark,value,unit\na,1,ms\n");
    Fixtures.commit(folder);
    cli.run(0, "record one.csv");
    Fixtures.run(folder, "git", "switch", "--quiet", "--create", "topic");
    Fixtures.commit(folder);
    cli.run(0, "record one.csv");

    assertThat(cli.run(0, "prune --days 0").stdout()).contains("Deleted 0 runs");
    Fixtures.run(
        folder, "sh", "-ec", "git tag v1; git switch --quiet main; git branch --quiet -D topic");
    assertThat(cli.run(0, "prune --days 0").stdout()).contains("Deleted 0 runs");
    Fixtures.run(folder, "git", "tag", "--delete", "v1");
    assertThat(cli.run(0, "prune").stdout()).contains("Deleted 0 runs");
    assertThat(cli.run(0, "prune --days 0").stdout()).contains("Deleted 1 run");
    assertThat(select("SELECT branch FROM runs")).containsExactly("main");
  }

  @Test
  void aChosenMachineMeansTheSameToEveryCommand() throws IOException {
    Store store = new Store(folder.resolve(".benchline"));
    store.save(
        Fixtures.runOf("one", Fixtures.timing("a", 1), Fixtures.timing("b", 1).on("box-gpu")));
    store.save(
        Fixtures.runOf("two", Fixtures.timing("a", 1))
            .attributedTo(Revision.label("two"), "box-arm"));

    assertThat(
            cli.run(0, "history --machine box --format json")
                .json()
                .get("series")
                .findValuesAsText("machine"))
        .containsExactly("box", "box-gpu");
    assertThat(cli.run(0, "site public --machine box").stdout()).startsWith("2 series");
    assertThat(cli.run(0, "export all.csv --machine box").stdout()).contains("2 measurements");
    assertThat(
            cli.run(0, "query 'SELECT machine FROM runs' --machine box-arm --format csv")
                .stdout()
                .lines())
        .containsExactly("machine", "box-arm");
    assertThat(cli.run(0, "changes --machine bx").stderr())
        .contains("history has \"box\", \"box-arm\"");
  }

  @Test
  @Tag("long")
  void syncWorksAfterItsCacheIsPrunedAndInsideAGitHook() throws IOException {
    Fixtures.write(folder.resolve("one.csv"), "benchmark,value,unit\na,1,ms\n");
    String commit = Fixtures.commit(folder);
    Fixtures.run(folder, "git", "init", "--quiet", "--bare", "remote.git");
    cli.with("GIT_DIR", folder.resolve("remote.git").toString());

    assertThat(cli.run(0, "record one.csv").stdout()).contains(commit.substring(0, 10));
    cli.run(0, "sync ./remote.git");
    cli.run(0, "prune --days 0");
    assertThat(cli.run(0, "sync ./remote.git --pull --store .benchline").stdout())
        .startsWith("Pulled 0 records");
  }

  @Test
  void aCompileTimeIsRecordedOnlyForARealCompile() throws IOException {
    Fixtures.installed("gcc");
    commit("1");
    commit("1");
    commit("1");
    commit("2");
    cli.run(0, "run spin.c --rev HEAD~3..HEAD" + Cli.BRIEFLY);

    assertThat(select("SELECT count(*) FROM measurements WHERE metric = 'compile-time'"))
        .containsExactly("2");
    assertThat(cli.run(0, "compare HEAD~2 HEAD~1").stdout()).doesNotContain("compile-time");
  }

  @Test
  void aDriftIsAcceptedAsAStepIsAndAFilterThatMatchesNothingSaysSo() throws IOException {
    Fixtures.write(
        folder.resolve("sizes.csv"),
        IntStream.range(0, 6)
            .mapToObj(r -> "lexer,r%d,size,%d,B\n".formatted(r, 100 + 4 * r))
            .collect(joining("", "benchmark,commit,metric,value,unit\n", "")));
    cli.run(0, "record sizes.csv");

    assertThat(cli.run(0, "changes").stdout())
        .contains("r0..r5 a drift over 5 revisions", "20% larger");
    assertThat(cli.run(2, "changes lexerr").stderr()).contains("no benchmark matches \"lexerr\"");
    cli.run(0, "changes --accept r3 --note features");
    assertThat(cli.run(0, "changes").stdout()).contains("No open step or drift", "Accepted: 1");
  }
}
