package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationIT {
  @TempDir Path folder;

  @Test
  @Tag("long")
  void theArchiveWorksBehindALinkInAPathWithSpaces() throws IOException {
    Fixtures.installed("gcc");
    List<Path> archives;
    try (Stream<Path> files = Files.list(Fixtures.CHECKOUT.resolve("bench-cli/target"))) {
      archives = files.filter(file -> file.toString().endsWith(".tar.gz")).toList();
    }
    Fixtures.require(archives.size() == 1, "the archive, which -Pfull makes");
    Path home = Files.createDirectory(folder.resolve("my tööls"));
    Fixtures.run(
        home, "tar", "--extract", "--strip-components=1", "--file", archives.get(0).toString());
    Files.createSymbolicLink(folder.resolve("link"), home.resolve("bin/benchline"));

    assertThat(
            Fixtures.run(
                folder,
                "sh",
                "-c",
                "./link run my*/share/doc/benchline/docs/examples/c/stencil.c"
                    + Cli.BRIEFLY
                    + " && ./link history"))
        .contains("1 dataset measured", "1 run");
    assertThat(
            Fixtures.run(
                home,
                "bash",
                "-c",
                ". share/bash-completion/completions/benchline; COMP_WORDS=(benchline bis) COMP_CWORD=1 COMP_LINE='benchline bis'; _complete_benchline; echo $COMPREPLY"))
        .isEqualTo("bisect");
    assertThat(home.resolve("share/man/man1/benchline-ab.1")).content().contains("\\-\\-fail\\-on");
    assertThat(home.resolve("licenses/THIRD-PARTY.txt"))
        .content()
        .contains("duckdb_jdbc", "freemarker")
        .doesNotContain("Unknown license");
    assertThat(home.resolve("licenses/guice/META-INF/NOTICE")).exists();
  }

  @Test
  void initWritesSettingsThatRunAndReplacesNothing() throws IOException {
    Fixtures.installed("gcc");
    Fixtures.write(
        folder.resolve("my kérnels/matmul.c"),
        Files.readString(Fixtures.CHECKOUT.resolve("docs/examples/c/matmul.c")));
    Fixtures.write(folder.resolve("src/main.c"), "int main(void) { return 0; }");
    Cli cli = new Cli(folder);

    assertThat(cli.run(0, "init --ci github").stdout()).contains("Found 1 program");
    assertThat(cli.run(0, "run --format json" + Cli.BRIEFLY).timings("measurements")).hasSize(1);
    cli.run(2, "init");
    Fixtures.commit(folder);
    assertThat(Fixtures.run(folder, "actionlint")).isEmpty();
  }
}
