package dev.benchline.cli;

import static dev.benchline.cli.UserProject.LOOSELY;
import static dev.benchline.cli.UserProject.kernel;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each side's kernel is made from that side's files, in that side's way. */
@Timeout(600)
class KernelSidesIT {
  @TempDir Path folder;
  private UserProject project;

  @BeforeEach
  void startProject() {
    Fixtures.installed("gcc");
    project = new UserProject(folder);
  }

  @Test
  void aVariantComesFromItsOwnRevisionOrFailingThatFromTheWorkingTree() throws IOException {
    project
        .write("k.c", kernel("", "N"))
        .write("benchline.toml", "[variants.v]\nflags = '-DN=1'")
        .commit();
    project.write(
        "benchline.toml", "[variants.v]\nflags = '-DN=2'\n[variants.later]\nflags = '-DN=1'");

    project.assertSidesGiveOneAndTwo("k.c --variant v");
    project.assertSidesGiveOneAndTwo("k.c --base rev=HEAD --base variant=later --new variant=v");
  }

  @Test
  void aTrackedCompilerScriptComesFromItsOwnRevision() throws IOException {
    project
        .write("k.c", kernel("", "N"))
        .write("tools/cc", "#!/bin/sh\nexec gcc -DN=1 \"$@\"")
        .commit();
    project.edit("tools/cc", "N=1", "N=2");

    project.assertSidesGiveOneAndTwo("k.c --compiler tools/cc");
  }

  @Test
  void pathsIntoTheProjectLeadToTheSidesOwnFiles() throws IOException {
    project.write("k.c", kernel("#include <n.h>", "N")).write("inc/n.h", "#define N 1").commit();
    project.write("inc/n.h", "#define N 2");

    project.assertSidesGiveOneAndTwo("k.c --pass-compiler-option=-I" + folder.resolve("inc"));
    project.cli.with("CPATH", folder.resolve("inc").toString());
    project.assertSidesGiveOneAndTwo("k.c");
  }

  @Test
  void aGeneratedHeaderIsMadeOnEachSideAndNeverBorrowed() throws IOException {
    project
        .write("k.c", kernel("#include \"n.h\"", "N"))
        .write(".gitignore", "n.h")
        .write("n.txt", "1")
        .commit();
    project.write("n.txt", "2").write("n.h", "#define N 7");

    assertThat(project.timing(0, "k.c").toString())
        .contains("\"failed\"", "This side has no n.h", "generate");
    project.write("benchline.toml", "generate = 'echo \"#define N $(cat n.txt)\" >n.h'");
    project.assertSidesGiveOneAndTwo("k.c");
    assertThat(folder.resolve("n.h")).hasContent("#define N 7");
  }

  @Test
  void whatIsSharedServesEverySide() throws IOException {
    project
        .write("k.c", kernel("#include \"vendor/one.h\"", "ONE"))
        .write(".gitignore", "vendor")
        .write("vendor/one.h", "#define ONE 1")
        .commit();
    project.edit("k.c", "(ONE)", "(ONE + 1)").write("benchline.toml", "shared = ['vendor']");

    project.assertSidesGiveOneAndTwo("k.c");
  }

  @Test
  void aNewOrEditedBenchmarkCanRunAgainstEachSidesCode() throws IOException {
    project
        .write("n.h", "#define N 1")
        .write("bench/old.c", kernel("#include \"../n.h\"", "N + 10"))
        .commit();
    project
        .write("n.h", "#define N 2\n#define LATER 1")
        .write("bench/new.c", kernel("#include \"../n.h\"", "N"))
        .edit("bench/old.c", " + 10", "");

    project.assertSidesGiveOneAndTwo("bench --same-suite");
    project.assertSidesGiveOneAndTwo("bench/new.c");
    project.edit("bench/new.c", "(N)", "(LATER)");
    assertThat(project.timing(0, "bench/new.c --fail-on all").get("verdict").asText())
        .isEqualTo("added");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"-L. -lw", "-Wl,--whole-archive,libw.a,--no-whole-archive"})
  void aStaticLibraryIsPartOfTheBuild(String flags) throws IOException {
    String archive =
        "echo 'int w(void) { return %d; }' | gcc -c -x c - -o w.o; ar rcs libw.a w.o; rm w.o";
    project
        .write("k.c", kernel("int w(void);", "w()"))
        .write("benchline.toml", "[variants.v]\nflags = '" + flags + "'")
        .shell(archive.formatted(1));
    project.commit();
    project.cli.run(0, "run k.c --variant v" + Cli.BRIEFLY);
    project.shell(archive.formatted(2));

    project.assertSidesGiveOneAndTwo("k.c --variant v");
  }

  @Test
  void aSubmoduleComesFromLocalObjectsWhenItsRemoteIsGone() throws IOException {
    project = new UserProject(folder.resolve("main"));
    new UserProject(folder.resolve("part")).write("n.h", "#define N 0").commit();
    project.write("k.c", kernel("#include \"part/n.h\"", "N")).commit();
    project.shell(
        "git -c protocol.file.allow=always submodule --quiet add ../part; rm -rf ../part");
    new UserProject(folder.resolve("main/part")).write("n.h", "#define N 1").commit();
    project.commit();
    project.write("part/n.h", "#define N 2");

    project.assertSidesGiveOneAndTwo("k.c");
  }

  @Test
  void aCheckoutThatGitRefusesIsAnError() throws IOException {
    project.write("k.c", kernel("", "1")).commit();

    assertThat(
            project
                .cli
                .with("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
                .with("GIT_CONFIG_GLOBAL", "/dev/null")
                .with("GIT_CONFIG_NOSYSTEM", "1")
                .run(2, "run k.c")
                .stderr())
        .contains("safe.directory");
  }

  @Test
  void flagsThatChangeNothingAreSaidTo() throws IOException {
    project.write("k.c", kernel("", "1"));

    assertThat(project.cli.run(0, "ab k.c --new flags=-DUNUSED" + LOOSELY).stdout())
        .contains("the build ignored the flags");
  }

  @Tag("long")
  @Test
  void aJaxKernelImportsItsOwnSidesPackage() throws IOException {
    Fixtures.require(
        project
            .shell("python3 -c 'import importlib.util as u; print(bool(u.find_spec(\"jax\")))'")
            .equals("True"),
        "JAX");
    project
        .write(
            "bench/k.py",
            "# ==\n# input { 1 } output { 1 }\nimport kern\ndef main(x): return x * kern.N")
        .write("src/kern/__init__.py", "N = 1")
        .commit();
    project
        .write("src/kern/__init__.py", "N = 2")
        .cli
        .with("PYTHONPATH", folder.resolve("src").toString());

    JsonNode row = project.timing(1, "bench");
    assertThat(row.get("base").asDouble()).isPositive();
    assertThat(row.toString()).contains("expected 1i32, got 2i32");
  }
}
