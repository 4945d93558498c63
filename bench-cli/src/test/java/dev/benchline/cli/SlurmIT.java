package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class SlurmIT {
  private static final String COMMANDS =
      """
      [commands.quick]
      run = 'echo "$SLURM_JOB_PARTITION $SLURM_JOB_GPUS $BENCHLINE_FLAGS" > seen'

      [commands.waiting]
      run = 'touch started; until [ -e go ]; do sleep 0.1; done'
      """;

  @TempDir static Path cluster;
  private static TestingSlurm slurm;

  private Path folder;
  private Cli cli;

  @BeforeAll
  static void startSlurm() throws IOException {
    slurm = new TestingSlurm(cluster);
  }

  @AfterAll
  static void stopSlurm() {
    if (slurm != null) {
      slurm.close();
    }
  }

  @BeforeEach
  void writeSuite(@TempDir Path parent) throws IOException {
    folder = parent.resolve("it's 100%a $HOME");
    Fixtures.write(folder.resolve("benchline.toml"), COMMANDS);
    cli = new Cli(folder).with("PATH", slurm.path()).with("SQUEUE_PARTITION", "other");
  }

  private static String id(String messages) {
    Matcher id = Pattern.compile("--collect (\\w+)").matcher(messages);
    assertThat(id.find()).as(messages).isTrue();
    return id.group(1);
  }

  private void awaitFile(String name, Cli.Started command) throws IOException {
    while (!Files.exists(folder.resolve(name))) {
      assertThat(command.process().isAlive()).as(Files.readString(command.stderr())).isTrue();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }

  @Test
  void aLostTaskIsSubmittedAgainAndUnlikeNodesStayApart() throws IOException {
    Cli.Started running =
        cli.start(
            "run --slurm 2 --partition bench --gpus 1 --exclusive --time-limit 90 --pass-compiler-option '-D$x' --format json"
                + Cli.BRIEFLY);
    awaitFile("started", running);
    running.awaitMessage("shard 1/2: done");
    String job =
        slurm.run("squeue --noheader --array --states=running --format='%i %N %l %h' | grep _2");
    assertThat(job).endsWith(" 2:00 NO");
    slurm.run("scancel --full --signal=KILL " + job.substring(0, job.indexOf(' ')));
    running.awaitMessage("Submitted 1 of 2 shards");
    Files.createFile(folder.resolve("go"));

    Cli.Result result = running.finish();

    assertThat(result.exitCode()).as(result.stderr()).isZero();
    assertThat(folder.resolve("seen")).hasContent("bench 0 -D$x");
    assertThat(result.timings("measurements"))
        .hasSize(2)
        .allSatisfy(
            row -> {
              Matcher node =
                  Pattern.compile(
                          "shard "
                              + (row.get("benchmark").asText().equals("quick") ? 1 : 2)
                              + "/2: done on node(\\d)")
                      .matcher(result.stderr());
              assertThat(node.find()).isTrue();
              assertThat(row.get("machine").asText()).endsWith("-" + node.group(1) + "c");
            });
    assertThat(folder.resolve(".benchline/runs").toFile().list()).hasSize(1);
    assertThat(folder.resolve(".benchline/slurm")).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void ctrlCCancelsTheTasksAndAKilledCommandLeavesThemToBeCollected() throws IOException {
    Cli.Started first = cli.start("run --slurm 2" + Cli.BRIEFLY);
    awaitFile("started", first);
    first.awaitMessage("shard 1/2: done");
    first.process().destroy();
    String id = id(first.finish().stderr());
    String tasks = "squeue --noheader --array --name=benchline-" + id;
    assertThat(slurm.run(tasks + " --states=pending,running --format=%K")).doesNotContain("2");

    Cli.Started second = cli.start("run --collect " + id);
    second.awaitMessage("Submitted 1 of 2 shards");
    second.process().destroyForcibly();
    assertThat(second.finish().exitCode()).isEqualTo(137);
    Files.createFile(folder.resolve("go"));
    assertThat(cli.run(2, "ab --collect " + id).stderr()).contains("with \"benchline run\"");
    Cli.Result collected = cli.run(0, "run --format json --collect " + id);

    assertThat(collected.stderr()).doesNotContain("Submitted");
    assertThat(collected.timings("measurements")).hasSize(2);
    assertThat(collected.json().get("interrupted").asBoolean()).isFalse();
  }

  @Test
  @Tag("long")
  void aPairedComparisonIsJoinedAndGated() throws IOException {
    Fixtures.write(
        folder.resolve("benchline.toml"),
        "[commands.a]\nrun = 'sleep $PAUSE'\n[commands.b]\nrun = 'sleep $PAUSE'");

    Cli.Result result =
        cli.run(
            3,
            "ab --base env.PAUSE=0 --new env.PAUSE=0.1 env.X=1 a b --slurm 2 --fail-on regression --format json");

    assertThat(result.json().get("incomplete").asBoolean()).isFalse();
    assertThat(result.timings("comparisons"))
        .hasSize(2)
        .allSatisfy(
            row -> assertThat(row.get("command").asText()).doesNotContain("--shard", "nodes"));
  }

  @Test
  @Tag("long")
  void whatSlurmOrATaskRefusesIsReportedAndNotRepeated() throws IOException {
    assertThat(cli.run(2, "run --slurm 2 --partition absent").stderr())
        .contains("Slurm did not take the job: sbatch: error: invalid partition");
    assertThat(cli.run(2, "run absent.c --slurm 1").stderr())
        .contains("shard 1/1 could not run on node", "absent.c: no such file")
        .containsOnlyOnce("Submitted");
  }

  /** A cancelled task still saves what it has, into the folder that is about to be deleted. */
  @AfterEach
  void awaitTheTasks() throws IOException {
    Stopwatch waiting = Stopwatch.createStarted();
    while (waiting.elapsed().toSeconds() < 60
        && !slurm.run("squeue --noheader --states=running,completing").isBlank()) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
  }

  /**
   * A second cluster needs a database daemon, so scripts make the one cluster answer as a remote
   * one does.
   */
  @Test
  @Tag("long")
  void tasksOnAnotherClusterAreFollowedAndCancelledThere() throws IOException {
    for (String program : List.of("sbatch", "squeue", "scancel")) {
      Fixtures.write(
          cluster.resolve("remote/" + program),
          """
          #!/bin/bash
          [[ " $* " == *" --clusters=far "* ]] || exit 0
          for word; do shift; [[ $word == --clusters=far ]] || set -- "$@" "$word"; done
          PATH=${PATH#*:} %s "$@" | sed '%s'
          """
              .formatted(program, program.equals("sbatch") ? "s/$/;far/" : "1i CLUSTER: far"));
    }
    Cli.Started running =
        cli.with("PATH", cluster.resolve("remote") + ":" + slurm.path())
            .start("run --slurm 2 --sbatch=--clusters=far" + Cli.BRIEFLY);
    awaitFile("started", running);
    running.awaitMessage("shard 1/2: done");

    running.process().destroy();

    String messages = running.finish().stderr();
    assertThat(messages).containsOnlyOnce("Submitted").contains("on the cluster far");
    assertThat(
            slurm.run(
                "squeue --noheader --array --states=pending,running --format=%K --name=benchline-"
                    + id(messages)))
        .doesNotContain("2");
  }
}
