package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code profile} on what Nsight Compute recorded of real slowdowns. */
class KernelCausesTest {
  private static final Path RECORDINGS =
      Fixtures.CHECKOUT.resolve("bench-cli/src/test/fixtures/gpu");

  @TempDir Path folder;

  private JsonNode profile(Path base, Path head) throws IOException {
    return new Cli(folder).run(0, "profile " + base + " " + head + " --format json").json();
  }

  /** Some pages of both sides, as text that has been changed. */
  private JsonNode profile(String name, List<String> pages, UnaryOperator<String> change)
      throws IOException {
    for (String side : List.of("base", "new")) {
      for (String page : pages) {
        Path recorded = RECORDINGS.resolve(name + "/" + side + "/" + page + ".csv.gz");
        Fixtures.write(
            folder.resolve(side + "/" + page + ".csv"),
            change.apply(String.join("\n", TextLines.all(new InputFile(recorded)))));
      }
    }
    return profile(folder.resolve("base"), folder.resolve("new"));
  }

  @ParameterizedTest
  @CsvSource({
    "strided, coalescing, at k.cu:6 now use 4 of each 32 bytes",
    "banks, bank-conflict, flip takes 85.6 µs where it took 43.3 µs. Its accesses to shared memory at k.cu:10 now conflict 32 ways",
    "doubles, precision, at k.cu:7",
    "atomics, atomics, at k.cu:8",
    "occupancy, occupancy, holds 8 of its warps where it held 64",
    "divergence, divergence, at k.cu:8",
    "local-array, local-memory, keeps an array in local memory at k.cu:9",
    "small-grid, launch, too few to fill 132 multiprocessors",
    "tensor-cores, tensor-cores, cutlass_80_simt_sgemm",
    "triton-warps, launch, 6.3 times the instructions"
  })
  void theMechanismLeadsAndItsSymptomsAreLeftOut(String name, String kind, String words)
      throws IOException {
    Path base = RECORDINGS.resolve(name + "/base");
    Path head = RECORDINGS.resolve(name + "/new");

    JsonNode slower = profile(base, head);

    assertThat(slower.get("evidence")).map(one -> one.get("kind").asText()).containsExactly(kind);
    assertThat(slower.at("/evidence/0/text").asText()).contains(words);
    assertThat(slower.findValuesAsText("status")).containsOnly("matched");
    assertThat(profile(head, base).get("evidence")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "strided, coalescing, coalescing",
    "banks, bank-conflict, bank-conflict",
    "doubles, kernel, precision",
    "atomics, kernel, atomics",
    "occupancy, occupancy, occupancy",
    "divergence, divergence, divergence",
    "local-array, kernel, local-memory",
    "small-grid, launch, launch"
  })
  void fewerPagesTellLessAndNothingFalse(String name, String byDetails, String withSource)
      throws IOException {
    JsonNode alone = profile(name, List.of("details"), text -> text);
    JsonNode both = profile(name, List.of("details", "source"), text -> text);

    assertThat(alone.at("/evidence/0/kind").asText()).isEqualTo(byDetails);
    assertThat(alone.get("warnings").toString()).contains("export the raw page");
    assertThat(both.at("/evidence/0/kind").asText()).isEqualTo(withSource);
  }

  static Stream<UnaryOperator<String>> waysToSave() {
    return Stream.of(
        text -> "==PROF== Connected to process 1\nthe program's own \"words\n" + text + "\n\n",
        text -> "\uFEFF" + text.replace("\n", "\r\n"),
        text -> text.replace("\"ns\"", "\"nsecond\"").replace("\"hz\"", "\"cycle/second\""),
        text ->
            text.replace("];\",\"-\"", "];\r\",\"-\"")
                .replace("__syncthreads();", "asm(\"bar\",\"x\");"),
        text -> text.replace("\",\"", "\"\t\""),
        text ->
            Pattern.compile("\"\\d[\\d,.]*\"")
                .matcher(text)
                .replaceAll(
                    number -> number.group().replace('.', '_').replace(',', '.').replace('_', ','))
                .replace("\",\"", "\";\""));
  }

  @ParameterizedTest
  @MethodSource("waysToSave")
  void pagesAsPeopleSaveThemSayTheSame(UnaryOperator<String> change) throws IOException {
    assertThat(profile("banks", List.of("raw", "source"), change).at("/evidence/0/text"))
        .isEqualTo(
            profile(RECORDINGS.resolve("banks/base"), RECORDINGS.resolve("banks/new"))
                .at("/evidence/0/text"));
  }

  @Test
  void aSlowerClockHasNoCauseInTheKernel() throws IOException {
    Path base = RECORDINGS.resolve("banks/base/raw.csv.gz");
    String raw = String.join("\n", TextLines.all(new InputFile(base)));

    JsonNode evidence =
        profile(base, Fixtures.write(folder.resolve("slow.csv"), raw.replace("\"ns\"", "\"us\"")))
            .get("evidence");

    assertThat(evidence).hasSize(1);
    assertThat(evidence.at("/0/text").asText()).endsWith("No cause stands out in its counters.");
  }

  @Test
  void aSourcePageAloneHasNoTimes() throws IOException {
    Path page = RECORDINGS.resolve("banks/base/source.csv.gz");

    assertThat(new Cli(folder).run(2, "profile " + page + " " + page).stderr())
        .contains("no time of a kernel", "--page raw");
  }

  @Test
  void aPageHasTheStallsOfEachLineAndTheRoofline() throws IOException {
    assertThat(
            new Cli(folder)
                .run(
                    0,
                    "profile "
                        + RECORDINGS
                        + "/doubles/base "
                        + RECORDINGS
                        + "/doubles/new --format html")
                .stdout())
        .contains("Roofline of relax", "x = x * 0.999 + 0.001", "waits for");
  }
}
