package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs and surroundings that are out of the ordinary. */
class LimitsIT {
  @TempDir Path folder;

  @Tag("long")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "show|benchmark,value|`1`",
        "profile|{\"traceEvents\": [|`{},`",
        "passes show|*** IR Dump After Pass ***|`a`",
      })
  void aGzipBombIsRefused(String command, String start, String filling) throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write(filling.repeat(1 << 22).getBytes(UTF_8));
    }
    try (OutputStream file = Files.newOutputStream(folder.resolve("bomb.json.gz"))) {
      GZIPOutputStream header = new GZIPOutputStream(file);
      header.write((start + "\n").getBytes(UTF_8));
      header.finish();
      for (int i = 0; i < 1000; i++) {
        member.writeTo(file);
      }
    }
    Cli.Result result =
        new Cli(folder)
            .with("BENCHLINE_JAVA_OPTIONS", "-Xmx512m")
            .run(2, command + " bomb.json.gz");
    assertThat(result.stderr()).contains("bomb.json.gz").doesNotContain("out of memory");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"random input { [1152921504606846976]f32 }", "input @ huge.in"})
  void anImpossibleShapeFailsItsBenchmarkAlone(String input) throws IOException {
    Fixtures.installed("gcc");
    Files.write(
        folder.resolve("huge.in"),
        ByteBuffer.allocate(15)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put("b\2\1 f32".getBytes(UTF_8))
            .putLong(1L << 60)
            .array());
    Fixtures.write(
        folder.resolve("a.c"),
        "// ==\n// "
            + input
            + "\n#pragma benchline entry main = f(n, xs: [n]f32) -> f32\nfloat f(long n, float *xs) { return xs[n - 1]; }\n");
    Cli.Result result =
        new Cli(folder).with("BENCHLINE_JAVA_OPTIONS", "-Xmx512m").run(1, "run a.c --no-record");
    assertThat(result.stdout()).contains("1 failed");
  }

  @Tag("long")
  @Test
  void everyCommandWorksInAnOddPlaceAndLocaleAndIntoAClosedPipe() throws IOException {
    Fixtures.installed("gcc");
    Path tree = folder.resolve("my sörces, 源");
    Fixtures.write(
        tree.resolve("ké rnel.c"),
        Files.readString(Fixtures.CHECKOUT.resolve("docs/examples/c/matmul.c")));
    Fixtures.write(
        tree.resolve("trace é.json"),
        "[{\"ph\": \"X\", \"name\": \"é\", \"pid\": 1, \"tid\": 1, \"ts\": 0.5, \"dur\": 1.5}]");
    Fixtures.write(
        tree.resolve("mödel.txt"),
        Files.readString(
            Fixtures.CHECKOUT.resolve(
                "bench-core/src/test/fixtures/passes/hlo/mlp-no-fusion.hlo.txt")));
    Fixtures.commit(tree);
    Fixtures.commit(tree);
    Path out = Files.createDirectory(folder.resolve("öut put"));
    Fixtures.run(out, "git", "init", "--quiet", "--bare", "remöte.git");
    Fixtures.run(tree, "git", "remote", "add", "origin", out.resolve("remöte.git").toString());
    String script =
        """
        set -o pipefail
        export LC_ALL=C BENCHLINE_STORE="$OUT/störe" BENCHLINE_JAVA_OPTIONS='-Duser.language=de -Duser.country=DE -XX:TieredStopAtLevel=1'
        b() { "$BENCHLINE" "$@" 2>"$OUT/errors" | head -c 1 >/dev/null || { cat "$OUT/errors" >&2; exit 1; }; }
        chmod -R a-w . && trap 'chmod -R u+w .' EXIT
        b run . --runs 3 --min-seconds 0 --no-convergence-phase --save "$OUT/rün.json"
        b ab . --save "$OUT/äb.json"
        b record "$OUT/rün.json" --revision vé
        b compare HEAD vé
        b history
        b changes
        b query 'FROM samples'
        b export "$OUT/é.parquet"
        b comment "$OUT/äb.json" --save "$OUT/revïew.json"
        b post "$OUT/revïew.json" --dry-run
        b bisect . --good HEAD~1
        b graph mödel.txt --format svg
        b doctor 'ké rnel.c'
        b init "$OUT" --ci github
        b sync
        b site "$OUT/sïte"
        b profile 'trace é.json'
        b passes capture 'ké rnel.c' --into "$OUT/cäpture"
        b forget vé
        b prune
        if touch written 2>/dev/null; then exit 1; fi
        "$BENCHLINE" show "$OUT/rün.json"
        """;
    // Root may write anywhere, unless it gives that up.
    String unprivileged =
        "if [ $EUID = 0 ]; then setpriv --bounding-set=-dac_override bash -c \"$0\"; else bash -c \"$0\"; fi";
    String shown =
        Fixtures.run(
            tree,
            "env",
            "OUT=" + out,
            "BENCHLINE=" + Cli.LAUNCHER,
            "bash",
            "-c",
            unprivileged,
            script);
    assertThat(shown)
        .startsWith("Run ")
        .contains("ké rnel.c")
        .doesNotContainPattern("\\d,\\d+ [µm]s");
  }

  @Test
  void aCrashedServersChildNeitherHangsTheRunNorOutlivesIt() throws IOException {
    Fixtures.installed("gcc");
    Fixtures.write(
        folder.resolve("a.c"),
        """
      // ==
      // input { 1 }
      #include <stdlib.h>
      #include <unistd.h>
      #pragma benchline entry main = f(n: i32) -> i32
      int f(int n) { if (fork() == 0) sleep(600); abort(); }
      """);
    assertThat(new Cli(folder).run(1, "run a.c --no-record").stdout()).contains("1 failed");
    assertThat(ProcessHandle.allProcesses().flatMap(process -> process.info().command().stream()))
        .noneMatch(command -> command.startsWith(folder.toString()));
  }
}
