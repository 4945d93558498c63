package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileIT {
  private static final Path PROFILES =
      Fixtures.CHECKOUT.resolve("bench-core/src/test/fixtures/profiles");
  private static final String PROGRAM =
      """
      -- ==
      -- random input { [100000]f32 }
      def main (xs: []f32) = %s
      """;

  @TempDir Path folder;

  @Test
  void twoTracesGiveTheirRowsByTimeGained() throws IOException {
    JsonNode row =
        new Cli(PROFILES.resolve("jax/sort"))
            .run(0, "profile base.trace.json.gz new.trace.json.gz --view device --format json")
            .json()
            .at("/rows/0");

    assertThat(
            Stream.of("key", "baseCalls", "baseNanos", "newCalls", "newNanos")
                .map(field -> row.get(field).asText()))
        .containsExactly("sort.0", "0", "0", "10", "253312588");
  }

  @Test
  @Tag("long")
  void twoRecordedRunsAreComparedAndOneIsExported() throws IOException {
    Fixtures.installed("futhark");
    Cli cli = new Cli(folder);
    Fixtures.write(folder.resolve("a.fut"), PROGRAM.formatted("map f32.sqrt xs"));
    cli.run(0, "run a.fut -P --backend=multicore --revision=one" + Cli.BRIEFLY);
    Fixtures.write(folder.resolve("a.fut"), PROGRAM.formatted("scan (+) 0 xs"));
    cli.run(0, "run a.fut -P --backend=multicore --revision=two --json=two.json" + Cli.BRIEFLY);

    JsonNode rows = cli.run(0, "profile one two --format json").json().get("rows");
    JsonNode kernel =
        cli.run(0, "profile two.json --trace trace.json.gz --format json").json().at("/rows/0");

    assertThat(rows.findValuesAsText("status")).containsExactly("added", "removed");
    assertThat(rows.at("/0/key").asText()).contains("scan");
    assertThat(kernel.get("nanos")).isEqualTo(rows.at("/0/newNanos"));
    assertThat(cli.run(0, "profile trace.json.gz --format json").json().at("/rows/0"))
        .isEqualTo(kernel);
  }

  @Test
  void whatIsNoProfileIsRefusedWithItsCause() throws IOException {
    Fixtures.write(folder.resolve("notes.txt"), "hello");
    Fixtures.write(
        folder.resolve("plain.json"), "{\"a.fut\": {\"datasets\": {\"1\": {\"runtimes\": [1]}}}}");
    Cli cli = new Cli(folder);

    assertThat(cli.run(2, "profile notes.txt").stderr())
        .contains("notes.txt: not a profile", "ascend");
    assertThat(cli.run(2, "profile plain.json").stderr()).contains("run -P");
    assertThat(cli.run(2, "profile absent.json").stderr()).contains("absent.json: no such file");
  }
}
