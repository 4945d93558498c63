package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands here print a made-up time, which shows exactly whose files each side has used. */
@Timeout(600)
class IsolationIT {
  private static final String INSTALLS = "mkdir -p ~/prefix && cp app ~/prefix/app";

  @TempDir Path home;
  private UserProject project;

  @BeforeEach
  void startProject() throws IOException {
    Fixtures.installed("gcc");
    project = new UserProject(Files.createDirectory(home.resolve("my project")));
    project.cli.with("HOME", home.toString());
    project
        .write("app", "#!/bin/sh\necho BenchmarkN 1 100 ns/op\n")
        .write(".gitignore", "data\nlib\nenv\n");
  }

  private void isolate(String mode) throws IOException {
    Assumptions.assumeTrue(
        mode.equals("copy") || project.shell("unshare -Urm true 2>&1 || echo forbidden").isEmpty(),
        "this machine forbids namespaces");
    project.cli.with("BENCHLINE_ISOLATION", mode);
  }

  /** Commits the command, and then makes the app three times as slow. */
  private void change(String settings, String build, String run) throws IOException {
    project
        .write(
            "benchline.toml",
            "%s\n[commands.c]\nresults = 'auto'\nbuild = '''%s '''\nrun = '''%s '''"
                .formatted(settings, build, run))
        .commit();
    project.edit("app", "100", "300");
  }

  @ParameterizedTest
  @ValueSource(strings = {"~/my\\ project/app", "~/link", "~/prefix/app"})
  void everyPathLeadsToTheSideInAViewAndIsRefusedInACopy(String run) throws IOException {
    change("", INSTALLS, run);
    Files.createSymbolicLink(home.resolve("link"), project.root.resolve("app"));

    isolate("view");
    assertThat(project.figures("")).containsExactly(100, 300);
    assertThat(home.resolve("prefix")).doesNotExist();

    isolate("copy");
    assertThat(project.cli.run(2, "ab").stderr()).contains("/app", "$BENCHLINE_BUILD");
  }

  @ParameterizedTest
  @ValueSource(strings = {"view", "copy"})
  void aSideGetsIgnoredDataButNoIgnoredCodeAndCannotHarmEither(String mode) throws IOException {
    isolate(mode);
    project
        .write("data/in/n.txt", "7")
        .write("data/stale.o", "")
        .write("data/made.c", "")
        .write("lib/shared.h", "");
    change(
        "shared = ['lib']",
        "test ! -e data/stale.o && test ! -e data/made.c && cp data/in/n.txt n && rm lib/shared.h && rm -r data",
        "test $(cat n) = 7 && ./app");

    assertThat(project.figures("")).containsExactly(100, 300);
    assertThat(project.shell("find data lib -type f | sort").lines())
        .containsExactly("data/in/n.txt", "data/made.c", "data/stale.o", "lib/shared.h");
  }

  @Test
  void theBaseSeesNoFileThatOnlyTheWorkingTreeHas() throws IOException {
    isolate("view");
    project.write("src/data/n.txt", "").write("src/a.txt", "");
    change("", "", "echo BenchmarkN 1 $(git status --porcelain | wc -l)$(ls src | wc -l) ns/op");
    project.write("src/b.txt", "");

    assertThat(project.figures("")).containsExactly(2, 23);
  }

  @Test
  void aStoreInABuildFolderDoesNotBringThatFolderIntoView() throws IOException {
    isolate("view");
    project.write("lib/CMakeCache.txt", "").write("lib/app.o", "");
    change("", "test $(ls lib) = store", "./app");

    assertThat(project.figures("--store lib/store")).containsExactly(100, 300);
  }

  @Test
  void aWritableFolderThatHoldsTheProjectIsRefused() throws IOException {
    change("writable = ['~']", "true", "./app");

    assertThat(project.cli.run(2, "ab").stderr()).contains("holds the whole project");
  }

  @Test
  void ignoredSourcesThatMayBeDataAreNotLeftOutInSilence() throws IOException {
    project.write("data/corpus.c", "");
    change("", "true", "./app");

    assertThat(project.cli.run(0, "ab" + UserProject.LOOSELY).stdout())
        .contains("the sides lack the source files in data");
  }

  @ParameterizedTest
  @ValueSource(strings = {"view", "copy"})
  void nothingIsInstalledIntoTheUsersEnvironment(String mode) throws IOException {
    isolate(mode);
    project.write("env/pyvenv.cfg", "").write("env/lib/site-packages/kern.pth", "the user's");
    change("", "pwd >env/lib/site-packages/kern.pth", "./app");

    Cli.Result result = project.cli.run(mode.equals("view") ? 0 : 2, "ab" + UserProject.LOOSELY);

    assertThat(result.stderr().contains("kern.pth, which is your own"))
        .isEqualTo(mode.equals("copy"));
    assertThat(project.root.resolve("env/lib/site-packages/kern.pth")).hasContent("the user's");
  }

  @Test
  void onlyWritableFoldersAndAPlainRunReachTheMachine() throws IOException {
    isolate("view");
    change(
        "writable = ['~/logs']",
        INSTALLS + " && mkdir -p ~/logs && pwd >>~/logs/builds && touch built",
        "./app");

    assertThat(project.figures("")).containsExactly(100, 300);
    assertThat(Files.readAllLines(home.resolve("logs/builds")))
        .containsExactly(project.root.toString(), project.root.toString());

    project.cli.run(0, "run" + Cli.BRIEFLY);
    assertThat(home.resolve("prefix/app")).exists();
    assertThat(project.root.resolve("built")).doesNotExist();
  }

  @Test
  void aCacheStaysWarmForTheNextJobAndIsNotTheUsers() throws IOException {
    isolate("view");
    project.cli.with("XDG_CACHE_HOME", home.resolve("cache").toString());
    change(
        "",
        "mkdir -p ~/cache && echo >>~/cache/builds",
        "echo BenchmarkN 1 $(wc -l <~/cache/builds) ns/op");

    assertThat(project.figures("")).containsExactly(1, 1);
    assertThat(project.figures("")).containsExactly(2, 2);
    assertThat(home.resolve("cache/builds")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"view", "copy"})
  void aKernelReadsItsOwnHeaderThroughALinkAndTheUsersUntrackedInput(String mode)
      throws IOException {
    isolate(mode);
    project
        .write("k.c", UserProject.kernel("#include \"link.h\"", "N").replace("{ 1 }", "@ one.in"))
        .write("n.h", "#define N 1");
    Files.createSymbolicLink(project.root.resolve("link.h"), project.root.resolve("n.h"));
    project.commit();
    project.write("n.h", "#define N 2").write("one.in", "1i32");

    project.assertSidesGiveOneAndTwo("k.c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"view", "copy"})
  void aCompilerAndARunnerThatOnlyTheWorkingTreeHasServeBothSides(String mode) throws IOException {
    isolate(mode);
    project.write("k.c", UserProject.kernel("", "1")).commit();
    project
        .write("k.c", UserProject.kernel("", "2"))
        .write("lib/gcc", "#!/bin/sh\nexec gcc \"$@\"")
        .write("wrap", "#!/bin/sh\nexec \"$@\"");

    project.assertSidesGiveOneAndTwo("k.c --compiler lib/gcc --runner ./wrap");
  }

  @Test
  void forksOfOnePythonEachEnterTheirOwnView() throws IOException {
    Fixtures.require(
        project
            .shell(
                "python3 -c 'import importlib.util as u; assert u.find_spec(\"jax\")' 2>&1 || true")
            .isEmpty(),
        "JAX is not installed");
    isolate("view");
    project
        .write("benchline.toml", "writable = ['~/logs']")
        .write("n.txt", "base")
        .write(
            "k.py",
            """
        # ==
        # input { [1f32] }
        import os, jax
        with open(os.path.expanduser("~/logs/starts"), "a") as log:
            print(open("n.txt").read(), "--parent" in open("/proc/self/cmdline").read(), file=log)
        def main(x): return x * 2
        """)
        .commit();
    project.write("n.txt", "new");

    project.cli.run(0, "ab k.py" + UserProject.LOOSELY);

    assertThat(Files.readAllLines(home.resolve("logs/starts")))
        .containsOnly("base True", "new True");
  }

  @Test
  void aSubmoduleThatWasNeverInitialisedIsAnEmptyFolderAndASparseCloneIsClean() throws IOException {
    project
        .write(".gitmodules", "[submodule \"sub\"]\npath = sub\nurl = ./nowhere\n")
        .write("far/n.txt", "");
    change(
        "",
        "test -d sub && test ! -e far && git cat-file -e HEAD:far/n.txt && ! git status --porcelain | grep far",
        "./app");
    project.shell(
        "mkdir sub; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub;"
            + " git -c user.name=a -c user.email=a@b commit -qm sub; git sparse-checkout set near");

    assertThat(project.figures("")).containsExactly(100, 300);
  }
}
