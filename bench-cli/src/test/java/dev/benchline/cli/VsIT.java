package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(600)
class VsIT {
  @TempDir Path folder;
  @TempDir static Path caches;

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
  void theTimeEndsWithTheCommandAndConcludeStopsWhatItLeft() throws IOException {
    Fixtures.write(
        folder.resolve("start"), "#!/bin/sh\n(echo up; exec sleep 600) &\necho $! >pid\n");

    Cli.Result result = vs(0, "./start ./start --conclude 'kill $(cat pid)'");

    assertThat(rows(result)).singleElement().asString().doesNotContain("failed");
    assertThat(result.stdout()).contains("./start left work running");
  }

  @Test
  void theRunsAreNumberedAsHyperfineDoes() throws IOException {
    vs(0, "true 'echo $HYPERFINE_ITERATION >>log' --warmup 1");

    assertThat(Files.readAllLines(folder.resolve("log")))
        .startsWith("warmup-0", "0", "warmup-1", "1")
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      value = {
        "1!./die SEGV | wc -c",
        "1!echo | ./die ABRT | cat; true",
        "1!{ ./die TERM; echo; } | cat",
        "1!./script",
        "1!./later | cat",
        "0!grep x /dev/null | wc -l",
        "0!yes | head -n 1",
        "0!./die SEGV || true"
      })
  void deathByASignalInAPipelineIsAFailure(int exitCode, String line) throws IOException {
    Fixtures.write(folder.resolve("die"), "#!/bin/sh\nulimit -c 0\nkill -$1 $$\n");
    Fixtures.write(folder.resolve("script"), "#!/usr/bin/env bash\n./die KILL | cat\n");
    Fixtures.write(
        folder.resolve("later"),
        "#!/bin/sh\necho >>runs\n[ $(wc -l <runs) -lt 4 ] || exec ./die SEGV\n");

    assertThat(
            vs(exitCode, "true '" + line + "'")
                .stdout()
                .contains("a process in a pipeline of the command was killed by"))
        .isEqualTo(exitCode == 1);
  }

  @Test
  void theCleanUpRunsAfterASignal() throws IOException {
    Cli.Started vs =
        new Cli(folder)
            .with("XDG_CACHE_HOME", caches.toString())
            .start("vs 'sleep 600' true --setup 'touch made' --cleanup 'mv made cleaned'");
    while (Files.notExists(folder.resolve("made")) && vs.process().isAlive()) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
    vs.process().destroy();

    assertThat(vs.finish().exitCode()).isEqualTo(143);
    assertThat(folder.resolve("cleaned")).exists();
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
