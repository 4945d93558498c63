package dev.benchline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ShardsIT {
  private static final String PROGRAM =
      """
      // ==
      DATASETS
      #pragma benchline entry main = twice(n: i32) -> i32
      int twice(int n) { return 2 * n; }
      """;

  @TempDir Path folder;

  private Cli cli;

  @BeforeEach
  void writeSuite() throws IOException {
    Fixtures.installed("gcc");
    cli = new Cli(folder);
    write("long", 4);
    Fixtures.write(
        folder.resolve("benchline.toml"), "paths = ['.']\n[commands.shell]\nrun = 'true'");
    Fixtures.write(folder.resolve(".gitignore"), "parts\n*.json");
    Fixtures.commit(folder);
  }

  private void write(String name, int datasets) throws IOException {
    String lines =
        IntStream.range(0, datasets).mapToObj(n -> "// input { " + n + " }").collect(joining("\n"));
    Fixtures.write(folder.resolve(name + ".c"), PROGRAM.replace("DATASETS", lines));
  }

  private static List<String> series(Cli.Result result) throws IOException {
    return result
        .json()
        .get("measurements")
        .valueStream()
        .filter(row -> !row.get("metric").asText().equals(Series.COMPILE_TIME))
        .map(row -> row.get("benchmark") + " " + row.get("dataset") + " " + row.get("metric"))
        .toList();
  }

  @Test
  void shardsCoverTheSuiteOnceAndAreRecordedAsOneRun() throws IOException {
    List<String> whole =
        series(cli.run(0, "run --no-record --format json --save whole.json" + Cli.BRIEFLY));
    List<String> parts = new ArrayList<>();
    for (int i = 1; i <= 2; i++) {
      parts.addAll(
          series(
              cli.run(
                  0,
                  "run --durations whole.json --format json --shard "
                      + i
                      + "/2 --save parts/"
                      + i
                      + ".json"
                      + Cli.BRIEFLY)));
    }

    assertThat(parts).containsExactlyInAnyOrderElementsOf(whole);
    assertThat(series(cli.run(0, "show parts/2.json parts/1.json --format json")))
        .containsExactlyInAnyOrderElementsOf(whole);
    assertThat(cli.run(3, "comment parts/1.json --base whole.json --fail-on incomplete").stdout())
        .contains("shard 2/2 is missing")
        .doesNotContain("removed");
    assertThat(cli.run(0, "record parts").stderr()).isEmpty();
    assertThat(cli.run(0, "history --format json").json().get("runs")).hasSize(1);
    assertThat(series(cli.run(0, "show HEAD --format json")))
        .containsExactlyInAnyOrderElementsOf(whole);
  }

  @Test
  void pairsStayTogetherWhenTheSidesHaveDifferentBenchmarks() throws IOException {
    Fixtures.write(folder.resolve("benchline.toml"), "paths = ['.']");
    Fixtures.commit(folder);
    Fixtures.write(folder.resolve("later.h"), "");
    write("added", 1);
    Files.writeString(folder.resolve("added.c"), "#include \"later.h\"", StandardOpenOption.APPEND);
    for (int i = 1; i <= 2; i++) {
      cli.run(0, "ab --fail-on incomplete --shard " + i + "/2 --save parts/" + i + ".json");
    }

    Cli.Result joined = cli.run(0, "show parts --format json");

    assertThat(joined.timings("comparisons").stream().map(row -> row.get("verdict").asText()))
        .containsExactlyInAnyOrder("added", "unchanged", "unchanged", "unchanged", "unchanged");
    String id = joined.json().get("id").asText();
    assertThat(cli.run(0, "record parts --store other").stdout()).contains("benchline show " + id);
    assertThat(cli.run(0, "show " + id + " --store other --format json").timings("comparisons"))
        .hasSize(5);
    Fixtures.write(
        folder.resolve("odd.json"),
        ((ObjectNode) joined.json()).put("id", "../elsewhere").toString());
    assertThat(cli.run(2, "record odd.json").stderr()).contains("an id holds only");
    cli.run(0, "comment parts --fail-on incomplete");
    assertThat(cli.run(3, "comment parts/2.json --fail-on incomplete").stdout())
        .contains("shard 1/2 is missing");
  }

  @Test
  void aShardWithNothingToDoStillHasAResult() throws IOException {
    cli.run(0, "run --shard 9/9 --save empty.json");

    assertThat(cli.run(0, "show empty.json").stderr()).contains("shards 1/9 to 8/9 are missing");
    assertThat(cli.run(2, "run --shard 0/9").stderr()).contains("they count from 1 to 9");
  }
}
