package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands here print a made-up time, which shows exactly what each side was made from. */
@Timeout(600)
class CommandSidesIT {
  private static final String PRINTS_N =
      "#include <stdio.h>\nint main(void) { printf(\"BenchmarkN 1 %d ns/op\\n\", N); }\n";

  @TempDir Path folder;
  private UserProject project;

  @BeforeEach
  void startProject() {
    Fixtures.installed("gcc");
    project = new UserProject(folder);
  }

  private void command(String build, String run) throws IOException {
    project.write(
        "benchline.toml",
        "[commands.c]\nresults = 'auto'\nbuild = '''%s '''\nrun = '''%s '''".formatted(build, run));
  }

  private void writeMakeProject(String flagsLine) throws IOException {
    project
        .write("Makefile", flagsLine + "\nn: n.o")
        .write("n.c", PRINTS_N)
        .write(".gitignore", "n\nn.o");
    command("make", "./n");
    project.commit();
  }

  @Test
  void anInTreeBuildIsMadeAfreshForEachSideAndLeavesTheWorkingTreeAlone() throws IOException {
    writeMakeProject("CFLAGS ?= -DN=100");
    String listing = "ls -l --full-time; git status --porcelain";
    project.shell("make CFLAGS=-DN=7");
    String before = project.shell(listing);

    assertThat(project.figures("--new 'flags=-UN -DN=300'")).containsExactly(100, 300);
    assertThat(project.figures("--base env.CFLAGS=-DN=200")).containsExactly(200, 100);
    assertThat(project.shell(listing)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CFLAGS = -DN=100", "CFLAGS ?= -DN=100"})
  void aSidesFlagsComeAfterTheProjectsOwn(String flagsLine) throws IOException {
    writeMakeProject(flagsLine);
    project.edit("n.c", ", N)", ", N + M)").commit();

    assertThat(project.figures("--base flags=-DM=1 --new 'flags=-DM=2 -UN -DN=300'"))
        .containsExactly(101, 302);
  }

  @Test
  void aBuildThatIgnoresItsFlagsIsSaidTo() throws IOException {
    writeMakeProject("CC = $(shell PATH=/usr/bin:/bin; command -v gcc)\nCFLAGS = -DN=100");

    assertThat(project.cli.run(0, "ab --base flags=-O0 --new flags=-O3").toString())
        .contains("the build ignored the flags or the compiler: it started no C or C++ compiler");
  }

  @Test
  void aCommandComesFromItsOwnRevision() throws IOException {
    project.write("n.c", PRINTS_N);
    command("gcc -DN=100 n.c", "test -z \"$(find . -name work)\"; ./a.out");
    project.commit();
    project.edit("benchline.toml", "100", "300");

    assertThat(project.figures("")).containsExactly(100, 300);
  }

  @Test
  void aNewCommandAndItsScriptRunAgainstEachSidesCode() throws IOException {
    project.write("n.txt", "100").commit();
    project.write("n.txt", "300").write("time.sh", "echo BenchmarkN 1 $(cat n.txt) ns/op");
    command("", "sh time.sh");

    assertThat(project.figures("")).containsExactly(100, 300);
  }

  @Test
  void theSidesPathsHaveOneLengthAndDepthAndTheOutputIsAPipe() throws IOException {
    command(
        "",
        "test -p /dev/stdout; echo BenchmarkN 1 $(echo $PWD$BENCHLINE_BUILD | tr -c / x | cksum | cut -c1-6) ns/op");
    project.commit();

    List<Integer> figures = project.figures("");
    assertThat(figures.get(0)).isPositive().isEqualTo(figures.get(1));
  }

  /** The last three are what pip leaves in an environment. */
  @Tag("long")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      .   | true
      src | true
      lib | echo "$PWD/lib" >$site/kern.pth
      lib | echo "import sys, importlib.machinery as m; sys.meta_path.append(type('F', (), {'find_spec': lambda n, p=None, t=None, m=m: m.PathFinder.find_spec(n, ['$PWD/lib'])}))" >$site/kern.pth
      lib | cp -r lib/kern $site; mkdir $site/kern-1.dist-info; cd $site/kern-1.dist-info; echo kern/__init__.py >RECORD; echo '{"url": "file://'$OLDPWD'"}' >direct_url.json
      """,
      quoteCharacter = '`')
  void pythonImportsItsOwnSidesPackageHoweverThatWasInstalled(String layout, String install)
      throws IOException {
    Fixtures.installed("python3");
    project
        .write(layout + "/kern/__init__.py", "N = 100")
        .write("bench/time_it.py", "import kern\nprint('BenchmarkN 1', kern.N, 'ns/op')")
        .write(".gitignore", "env");
    command("", "env/bin/python bench/time_it.py");
    project.commit();
    project.write(layout + "/kern/__init__.py", "N = 300");
    project.shell(
        "python3 -m venv --without-pip env; site=$(echo env/lib/*/site-packages); " + install);

    assertThat(project.figures("")).containsExactly(100, 300);
  }

  @Test
  void anEarlierRevisionIsRunWithItsOwnModules() throws IOException {
    project.write("lib/kern.py", "N = 100");
    command("", "python3 -c \"import kern; print('BenchmarkN 1', kern.N, 'ns/op')\"");
    project.commit();
    project
        .write("lib/kern.py", "N = 300")
        .cli
        .with("PYTHONPATH", folder.resolve("lib").toString());

    assertThat(
            project
                .cli
                .run(0, "run --rev HEAD --format json" + Cli.BRIEFLY)
                .timings("measurements")
                .get(0)
                .get("median")
                .asInt())
        .isEqualTo(100);
  }

  @Test
  void workInTheBackgroundIsWaitedForAndItsFailureCounts() throws IOException {
    project.write(
        "benchline.toml",
        """
        commands.bashism.run = 'ls no-such-file &>/dev/null'
        commands.orphan.run = '(sh -c "sleep 0.05; exit 3" &)'
        commands.stopped.run = 'sleep 60 & kill $!'
        commands.late.run = '(sleep 0.1 &)'
        """);

    List<JsonNode> rows =
        project.cli.run(1, "run --format json" + Cli.BRIEFLY).timings("measurements");
    assertThat(rows)
        .filteredOn(row -> row.get("status").asText().equals("failed"))
        .map(row -> row.get("benchmark").asText())
        .containsExactlyInAnyOrder("bashism", "orphan");
    assertThat(rows)
        .filteredOn(row -> row.get("benchmark").asText().equals("late"))
        .singleElement()
        .matches(row -> row.get("median").asDouble() >= 1e8);
  }

  @Test
  void aCrashAtTheHeadOfAPipeIsAFailureAlsoWhereTheStoreHasASpaceInItsPath() throws IOException {
    project.write("app", "#!/bin/sh\nsleep 0.02\n").commit();
    project.write("app", "#!/bin/sh\nulimit -c 0\nkill -SEGV $$\n");

    assertThat(project.timing(1, "--run './app | wc -c' --store '.git/my store'").toString())
        .contains("SIGSEGV");
  }

  @Test
  void whatACommandPrintsIsComparedWithoutTheSidesOwnPaths() throws IOException {
    project.write("job", "#!/bin/sh\nsleep 0.05; pwd; pwd >&2\n").commit();

    assertThat(
            project
                .edit("job", "sleep 0.05; ", "")
                .timing(0, "--run ./job")
                .get("verdict")
                .asText())
        .isEqualTo("improved");
    assertThat(
            project.edit("job", "pwd >&2", "echo no input >&2").timing(0, "--run ./job").toString())
        .contains("\"verdict\":\"inconclusive\"", "line 1 of its error output is \\\"no input");
  }

  @Test
  void theTreesOfAKilledJobAreSweptByTheNext(@TempDir Path temporary) throws IOException {
    project.write("n.txt", "1").commit();
    Path inStore = Fixtures.write(folder.resolve(".benchline/cache/trees/0007/tree/n.txt"), "1");
    Path outside =
        Fixtures.write(temporary.resolve("benchline-" + UUID.randomUUID()).resolve("lock"), "");
    Path inUse =
        Fixtures.write(temporary.resolve("benchline-" + UUID.randomUUID()).resolve("lock"), "");
    Path users = Fixtures.write(temporary.resolve("benchline-notes/lock"), "");

    try (FileChannel lock = FileChannel.open(inUse, StandardOpenOption.WRITE)) {
      lock.lock();
      project.cli.installed().with("TMPDIR", temporary.toString()).run(0, "ab --run true");
    }

    assertThat(Stream.of(inStore, outside, inUse, users).map(Files::exists))
        .containsExactly(false, false, true, true);
  }
}
