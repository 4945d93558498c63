package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing of the user's is lost or published, and nothing is left running. */
@Timeout(120)
class SafetyIT {
  private static final String SECRET = "s3cr3t-0f-th3-us3r";

  @TempDir Path folder;
  private UserProject project;
  private Cli cli;

  @BeforeEach
  void writeProject() throws IOException {
    project =
        new UserProject(folder)
            .write("sum.c", UserProject.kernel("", "1"))
            .write("r.csv", "benchmark,value,unit\na,1,ms\n");
    cli = project.cli;
  }

  private String everythingIn(String... names) throws IOException {
    return project.shell("find " + String.join(" ", names) + " -type f -exec cat {} +");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      show r.csv --format markdown --output ./r.csv | r.csv
      record . --output link.csv | r.csv
      run --json new.c sum.c | new.c
      run . --save data.in | data.in
      """)
  void anOutputNeverReplacesAnInput(String arguments, String victim) throws IOException {
    project
        .write("new.c", "// ==\n// input @ data.in\n")
        .write("data.in", "1")
        .shell("ln -s r.csv link.csv");
    String before = Files.readString(folder.resolve(victim));

    assertThat(cli.run(2, arguments).stderr()).contains("an output may not replace it");
    assertThat(folder.resolve(victim)).hasContent(before);
  }

  @Test
  @Tag("long")
  void whatCannotBeSavedIsShownAndTheEarlierFileStays() throws IOException {
    String run = "run sum.c --runs 3000 --min-seconds 0 --no-convergence-phase --save out.json";
    cli.run(0, run);
    String earlier = Files.readString(folder.resolve("out.json"));

    Cli.Result limited = cli.under("ulimit -f 4").run(2, run);

    assertThat(limited.stdout()).contains("sum.c");
    assertThat(limited.stderr()).contains("cannot write", "out.json", "not in history");
    assertThat(folder.resolve("out.json")).hasContent(earlier);
  }

  @Test
  @Tag("long")
  void aFaultOfTheMachineIsNoBenchmarksFailure() throws IOException {
    Cli.Result result = new Cli(folder).under("ulimit -f 4").run(2, "run sum.c" + Cli.BRIEFLY);

    assertThat(result.stderr()).contains("File too large");
    assertThat(folder.resolve(".benchline/runs")).doesNotExist();
    assertThat(cli.with("BENCHLINE_JAVA_OPTIONS", "-Xmx1k").run(2, "run sum.c").stderr())
        .contains("Java cannot start");
  }

  @Test
  void aCutCacheEntryIsMadeAgain() throws IOException {
    project.edit("sum.c", "input { 1 }", "random input { i32 } auto output");
    cli.run(0, "run sum.c" + Cli.BRIEFLY);
    project.shell("truncate -s 9 .benchline/cache/*/*/server .benchline/cache/*/*/values");

    cli.run(0, "run sum.c" + Cli.BRIEFLY);
  }

  @Test
  @Tag("long")
  void aKilledComparisonKeepsItsVerdicts() throws IOException {
    project
        .write(
            "sum.c",
            """
        // ==
        // "a" input { 0 }
        // "b" input { 100 }
        #include <unistd.h>
        #pragma benchline entry main = f(x: i32) -> i32
        int f(int x) { return x && sleep(x); }
        """)
        .commit();
    Cli.Started ab = cli.start("ab sum.c");
    ab.awaitMessage("sum.c a: unchanged");
    ab.process().destroyForcibly();
    ab.finish();

    String id = cli.run(0, "history").stderr().replaceFirst("(?s).*benchline show (\\S+).*", "$1");

    assertThat(cli.run(0, "show --format json " + id).timings("comparisons"))
        .map(row -> row.get("verdict").asText())
        .containsExactlyInAnyOrder("unchanged", "inconclusive");
    assertThat(cli.run(3, "comment --fail-on all " + id).stderr()).contains("interrupted");
  }

  @Test
  @Tag("long")
  void onlyTheStartOfAFloodIsKept() throws IOException {
    project.write(
        "benchline.toml",
        """
        [commands.flood]
        run = 'yes | head -c 200000000; du -sm .benchline | cut -f1 > used'
        results = "csv"
        """);

    assertThat(cli.run(1, "run" + Cli.BRIEFLY).stdout()).contains("32 MiB");
    assertThat(Integer.parseInt(Files.readString(folder.resolve("used")).strip())).isLessThan(40);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"failure", "time-out", "interrupt", "kill", "server"})
  void noChildOutlivesItsBenchmark(String ending) throws IOException {
    Path id = folder.resolve("id");
    project
        .write(
            "stray",
            "#!/bin/sh\n(setsid sh -c 'echo $$ > id.new; mv id.new id; exec sleep 100' >/dev/null 2>&1 &)\nuntil [ -e id ]; do sleep 0.01; done\n")
        .write(
            "sum.c", UserProject.kernel("#include <stdlib.h>", "system(\"test -e id || ./stray\")"))
        .write(
            "benchline.toml",
            "[commands.c]\nrun = './stray; "
                + (ending.equals("failure") ? "false" : "sleep 100")
                + "'");

    Cli.Started job =
        cli.start(
            (ending.equals("server")
                    ? "run sum.c"
                    : ending.equals("time-out") ? "run --timeout 2" : "run")
                + Cli.BRIEFLY);
    while (!Files.exists(id)) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
    Path state = Path.of("/proc", Files.readString(id).strip(), "environ");
    switch (ending) {
      case "interrupt" -> job.process().destroy();
      case "kill" -> job.process().destroyForcibly();
      default -> {}
    }
    job.finish();

    // A process that is dead, but not yet reaped, has no environment.
    for (int look = 0; look < 500 && !new InputFile(state).beginning(1).isEmpty(); look++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
    assertThat(new InputFile(state).beginning(1)).isEmpty();
  }

  @Test
  void noSecretOrPathReachesARecordOrWhatIsPublished() throws IOException {
    project
        .write(
            "benchline.toml",
            "[commands.leak]\nbuild = 'true'\nrun = 'echo $MY_TOKEN $DB_PASSWORD in $PWD/data >&2; false'")
        .commit();
    cli.with("DB_PASSWORD", SECRET.toUpperCase(Locale.ROOT));

    String shown =
        cli.run(
                    1,
                    "ab leak --base rev=HEAD env.MY_TOKEN="
                        + SECRET
                        + " --new env.MY_TOKEN="
                        + SECRET
                        + " --save ab.json")
                .stdout()
            + cli.run(1, "run leak").stdout()
            + cli.run(0, "comment ab.json --save review.json").stdout();
    cli.run(0, "sync --folder shared");
    cli.run(0, "site site");

    assertThat(everythingIn("shared")).contains("*** *** in data");
    assertThat(
            shown
                + everythingIn(
                    ".benchline/runs",
                    ".benchline/comparisons",
                    "ab.json",
                    "review.json",
                    "shared",
                    "site"))
        .doesNotContainIgnoringCase(SECRET)
        .doesNotContain(folder.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ab --run 'true SECRET' --budget 0.5",
        "vs 'true SECRET' 'true SECRET-x' 'false SECRET' --budget 0.5 --store .benchline",
        "run leak --verbose --revision SECRET --sweep API_KEY=SECRET,other-SECRET" + Cli.BRIEFLY
      })
  void noNameShowsASecret(String arguments) throws IOException {
    project.write("benchline.toml", "[commands.leak]\nrun = 'true'").commit();
    project.write("edit", "");

    Cli.Result result =
        cli.with("MY_TOKEN", SECRET)
            .run(
                arguments.startsWith("vs") ? 1 : 0,
                arguments.replace("SECRET", SECRET) + " --save saved.json");

    assertThat(result.stdout()).contains("***");
    assertThat(
            result.stdout()
                + result.stderr()
                + everythingIn("saved.json", ".benchline", ".git/benchline"))
        .doesNotContain(SECRET);
  }

  @Test
  void aForgesTokenIsInheritedOnlyByName() throws IOException {
    project.write(
        "benchline.toml", "[commands.look]\nrun = 'echo \"$GITHUB_TOKEN/$CI_JOB_TOKEN\" > seen'");

    cli.with("GITHUB_TOKEN", "one")
        .with("CI_JOB_TOKEN", "two")
        .run(0, "run --pass-env CI_JOB_TOKEN" + Cli.BRIEFLY);

    assertThat(folder.resolve("seen")).hasContent("/two");
  }

  @Test
  void aSiteShowsUncommittedWorkOnlyIfAsked() throws IOException {
    project.commit();
    project.edit("sum.c", "// ==", "// private\n// ==");
    cli.run(0, "ab sum.c");

    assertThat(cli.run(0, "site site").stderr()).contains("left out 1 ab result");
    assertThat(folder.resolve("site/ab")).doesNotExist();
    cli.run(0, "site site --include-uncommitted");
    assertThat(folder.resolve("site/ab")).isNotEmptyDirectory();
  }
}
