package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class VsIT {
  @TempDir Path folder;
  @TempDir Path caches;

  private Cli.Result vs(int exitCode, String arguments) throws IOException {
    Fixtures.installed("gcc");
    return new Cli(folder)
        .with("XDG_CACHE_HOME", caches.toString())
        .run(exitCode, "vs " + arguments + " --threshold 100% --format json");
  }

  private static List<String> rows(Cli.Result result) throws IOException {
    return result.timings("comparisons").stream()
        .map(
            row ->
                (row.get("benchmark").asText() + " " + row.get("dataset").asText()).strip()
                    + ": "
                    + row.get("verdict").asText())
        .toList();
  }

  @Test
  void theSlowerCommandTripsTheGateAndTheFolderStaysEmpty() throws IOException {
    Cli.Result result = vs(3, "true 'sleep 0.05' -n quick -n slow --fail-on regression");

    assertThat(rows(result)).containsExactly("slow: regressed");
    assertThat(result.json().get("comparisons").findValuesAsText("metric"))
        .contains("user-time", "system-time", "memory.peak");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFailureHasItsErrorsUnlessItIsIgnored() throws IOException {
    assertThat(vs(1, "true 'ls no-such-file'").stdout()).contains("no-such-file", "No such file");
    assertThat(rows(vs(0, "false false --ignore-failure")))
        .singleElement()
        .asString()
        .doesNotContain("failed");
  }

  @Test
  void onlyACommandThatNeedsAShellGetsOne() throws IOException {
    Fixtures.write(folder.resolve("args"), "#!/bin/sh\nprintf '%s,' \"$@\" >seen\n");

    vs(0, "true \"./args 'a|b' c\\\\;d\"");
    assertThat(folder.resolve("seen")).hasContent("a|b,c;d,");
    vs(0, "true 'echo x | tr x y > piped'");
    assertThat(folder.resolve("piped")).hasContent("y");
  }

  @Test
  void theCommandsAroundARunComeInOrder() throws IOException {
    vs(
        0,
        "'printf r >>log' 'printf r >>log' --warmup 1 --setup 'printf S >>log' --prepare 'printf p >>log' --conclude 'printf c >>log' --cleanup 'printf E >>log'");

    assertThat(Files.readString(folder.resolve("log"))).matches("S(prc){20,}E");
  }

  @Test
  void inputAndOutputAreFiles() throws IOException {
    Fixtures.write(folder.resolve("in"), "text");

    vs(0, "cat cat --input in --command-output out");

    assertThat(folder.resolve("out")).hasContent("text");
  }

  @Test
  void oneCommandIsComparedWithItselfAtTheFirstValueAndSeveralAtEach() throws IOException {
    assertThat(rows(vs(0, "--parameter-list s 0,0.05 'sleep {s}'")))
        .singleElement()
        .asString()
        .startsWith("sleep 0.05")
        .endsWith("regressed");
    assertThat(rows(vs(0, "--parameter-scan n 1 3 'true {n}' 'true x{n}'"))).hasSize(3);
    assertThat(vs(2, "true").stderr()).contains("needs two commands");
  }
}
