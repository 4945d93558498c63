package dev.benchline.compare.graph;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.graph.Diagram;
import dev.benchline.core.graph.Diagrams;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphFiles;
import dev.benchline.core.graph.GraphJson;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.GroupSummary;
import dev.benchline.core.pass.PassFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphsTest {
  @TempDir Path folder;

  private static Graph hlo(String name) {
    return new GraphFiles().read(PassFixtures.FOLDER.resolve("hlo/" + name + ".hlo.txt"));
  }

  private static List<String> names(List<FusionChanges.Fusion> fusions) {
    return fusions.stream().map(fusion -> fusion.group().name()).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mlp | 13 | {1=2, 2=1, 3=3} | {dot=1, reduce=1} | 1 | 3 | {}",
        "mlp-no-fusion | 13 | {1=13} | {add=1, broadcast=4, divide=1, dot=1, exponential=1, multiply=1, reduce=2, subtract=1, tanh=1} | 0 | 0 | {}",
        "dup | 7 | {2=2, 3=1} | {} | 0 | 3 | {multiply=1}",
        "dup-short | 7 | {2=2, 3=1} | {} | 0 | 3 | {multiply=1}",
        "fan | 30 | {1=7, 2=3, 3=2, 11=1} | {add=1, compare=1, copy=3, multiply=1, sort=1} | 2 | 4 | {}",
        "blocks | 208 | {1=40, 2=4, 3=8, 5=4, 6=4, 10=4, 13=4} | {add=8, dot=28, reduce=4} | 12 | 16 | {broadcast=12, multiply=8, subtract=4}"
      })
  void groupsOfHloAreCounted(
      String name,
      int ops,
      String sizes,
      String singles,
      long reductions,
      long others,
      String recomputed) {
    Graph graph = hlo(name);
    GroupSummary summary = GroupSummary.of(graph);

    assertThat(graph.opCount()).isEqualTo(ops);
    assertThat(summary.bySize()).hasToString(sizes);
    assertThat(summary.singles()).hasToString(singles);
    assertThat(List.of(summary.reductions(), summary.others())).containsExactly(reductions, others);
    assertThat(
            new TreeMap<>(
                graph.recomputed().stream().collect(groupingBy(op -> op.op().type(), counting()))))
        .hasToString(recomputed);
  }

  @Test
  void fusionsThatWereSwitchedOffAreLostAndTheOtherWayRoundGained() {
    FusionChanges changes = FusionChanges.of(hlo("mlp"), hlo("mlp-no-fusion"));

    assertThat(names(changes.lost()))
        .containsExactlyInAnyOrder(
            "add_tanh_fusion",
            "subtract_exponential_fusion",
            "reduce_divide_fusion",
            "broadcast_multiply_fusion");
    assertThat(Iterables.concat(changes.gained(), changes.onlyInBase(), changes.onlyInHead()))
        .isEmpty();
    assertThat(names(FusionChanges.of(hlo("mlp-no-fusion"), hlo("mlp")).gained()))
        .isEqualTo(names(changes.lost()));
    assertThat(FusionChanges.of(hlo("dup"), hlo("dup-short")).lost()).isEmpty();
  }

  @Test
  void aGraphWrittenAsJsonIsTheSameGraph() throws IOException {
    Graph read =
        new GraphFiles()
            .read(
                Fixtures.write(
                    folder.resolve("any.json"), GraphJson.write(hlo("blocks")).toString()));

    assertThat(read).isEqualTo(hlo("blocks"));
  }

  @Test
  void cinnsGroupsAreReadAndDrawnAsCinnDrawsThem() throws IOException {
    Path dumps = PassFixtures.FOLDER.resolve("cinn-constructed");
    Graph graph = new GraphFiles().read(dumps);
    Diagram diagram = new Diagrams(graph).whole();

    assertThat(graph.groups()).extracting(Group::size).containsExactly(2, 2, 1);
    assertThat(graph.fetched()).containsExactly("var_3", "var_4");
    assertThat(graph.recomputed())
        .singleElement()
        .satisfies(
            op ->
                assertThat(op.groups())
                    .extracting(Group::name)
                    .containsExactly("group_0", "group_1"));
    assertThat(List.of(diagram.nodes().size(), diagram.edges().size())).containsExactly(13, 13);
    assertThat(
            diagram
                .dot()
                .lines()
                .filter(line -> line.contains("Mrecord") || line.contains("group_")))
        .allMatch(
            Files.readString(dumps.resolve("fusion_groups_0/pass_0_OpFusionPass_after.dot"))
                ::contains);
  }

  @Test
  void futharksCombinatorsAreGroupsAndTheirFusionCanBeLost() throws IOException {
    Path dumps = PassFixtures.unpacked("dumps/futhark", folder);
    FusionChanges changes =
        FusionChanges.of(
            new GraphFiles().read(dumps.resolve("base")),
            new GraphFiles().read(dumps.resolve("no-fusion")));

    assertThat(changes.base().groups())
        .extracting(Group::contents)
        .containsExactly("fmul32 ×2, fadd32, reduce");
    assertThat(changes.lost())
        .singleElement()
        .satisfies(fusion -> assertThat(fusion.parts()).hasSize(3));
    assertThat(
            FusionChanges.of(changes.base(), new GraphFiles().read(dumps.resolve("newer")))
                .onlyInBase())
        .isEmpty();
  }

  @Test
  void aChainOfAHundredThousandOpsOverflowsNoStack() throws IOException {
    String chain =
        IntStream.range(0, 100_000)
            .mapToObj(i -> "  v" + (i + 1) + " = f32[4]{0} negate(v" + i + ")\n")
            .collect(joining());
    Graph graph =
        new GraphFiles()
            .read(
                Fixtures.write(
                    folder.resolve("chain"),
                    "HloModule m\nENTRY e {\n  v0 = f32[4]{0} parameter(0)\n" + chain + "}\n"));

    assertThat(
            FusionChanges.of(graph.withGroups(Lists.reverse(graph.groups())), graph).onlyInBase())
        .isEmpty();
    assertThat(new Diagrams(graph).collapsed().edges()).hasSize(99_999);
  }

  @Property(tries = 200, seed = "8")
  void hloThatIsCutOrLacksALineIsReadOrRefused(
      @ForAll @IntRange(max = 14_000) int from, @ForAll @IntRange(min = 1, max = 15_000) int length)
      throws IOException {
    String text = Files.readString(PassFixtures.FOLDER.resolve("hlo/fan.hlo.txt"));
    Path damaged =
        Files.writeString(
            Files.createTempFile("damaged", ""),
            new StringBuilder(text).delete(from, from + length));
    try {
      assertThat(new GraphFiles().read(damaged).opCount()).isLessThanOrEqualTo(60);
    } catch (BenchlineException e) {
      assertThat(e).hasMessageContaining("--xla_dump_to");
    } finally {
      Files.delete(damaged);
    }
  }
}
