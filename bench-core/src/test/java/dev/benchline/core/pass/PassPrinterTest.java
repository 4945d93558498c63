package dev.benchline.core.pass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.Fixtures;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.graph.AccuracyChecks;
import dev.benchline.core.graph.Diagrams;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.Op;
import dev.benchline.core.graph.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PassPrinterTest {
  private static final Path CINN = PassFixtures.FOLDER.resolve("cinn-constructed/fusion_groups_0");
  private static final Op MULTIPLY = op("elementwise_mul_0", "var_1", "x", "y").with("axis", -1);
  private static final Op EXP = op("exp_1", "var_2", "var_1");
  private static final Op SUM =
      op("reduce_sum_2", "var_3", "var_1").with("keep_dim", false).with("dim", List.of(1));
  private static final Op MATMUL = op("matmul_3", "var_4", "var_2", "w");
  private static final ImmutableList<Tensor> TENSORS =
      ImmutableList.of(
          Tensor.of("x", "float32", 8, 16),
          Tensor.of("y", "float32", 8, 16),
          Tensor.of("w", "float32", 16, 4),
          Tensor.of("var_1", "float32", 8, 16),
          Tensor.of("var_2", "float32", 8, 16),
          Tensor.of("var_3", "float32", 8),
          Tensor.of("var_4", "float32", 8, 4));
  private static final Graph UNFUSED =
      Graph.unfused(List.of(MULTIPLY, EXP, SUM, MATMUL), TENSORS, Set.of("var_3", "var_4"));
  private static final Graph FUSED =
      grouped(List.of(List.of(MULTIPLY, EXP), List.of(MULTIPLY, SUM), List.of(MATMUL)));

  @TempDir Path folder;

  private static Op op(String id, String output, String... inputs) {
    return Op.of(id, id.replaceFirst("_\\d+$", ""), List.of(inputs), List.of(output));
  }

  private static Graph grouped(List<List<Op>> groups) {
    return Graph.grouped(groups, TENSORS, Set.of("var_3", "var_4"));
  }

  private PassPrinter begun() {
    PassPrinter printer = new PassPrinter(folder);
    printer.begin();
    return printer;
  }

  private String written(String name) throws IOException {
    return Files.readString(folder.resolve("fusion_groups_0/" + name));
  }

  private List<String> files() {
    return InputPaths.inFolder(folder).stream()
        .map(file -> folder.relativize(file).toString())
        .toList();
  }

  @Test
  void itWritesWhatCinnWrites() throws IOException {
    PassPrinter printer = begun();
    printer.before("OpFusionPass", UNFUSED);
    printer.after("OpFusionPass", FUSED);
    printer.finalView(FUSED);

    for (String name : List.of("pass_0_OpFusionPass_after.txt", "summary.txt")) {
      assertThat(written(name)).isEqualTo(Files.readString(CINN.resolve(name)));
    }
    for (String name : List.of("pass_0_OpFusionPass_before.dot", "pass_0_OpFusionPass_after.dot")) {
      assertThat(written(name).lines())
          .containsExactlyInAnyOrderElementsOf(Files.readAllLines(CINN.resolve(name)));
    }
    assertThat(written("pass_0_OpFusionPass_before.txt"))
        .contains("feed_list = [w, x, y]\n    fetch_list = [var_3, var_4]");
    assertThat(written("groups/2_matmul_3.dot"))
        .contains("label=\"exp_1\" shape=\"Mrecord\" color=\"#ff7f00\"");
    assertThat(written("tests/test_group_2.py"))
        .startsWith("def build(builder):\n    var_2 = builder.create_input(");
  }

  @Test
  void graphsAndPassesAreNumberedAndNamesStayInTheFolder() throws IOException {
    Fixtures.write(folder.resolve("fusion_groups_0/pass_7_stale_after.txt"), "");
    Fixtures.write(folder.resolve("fusion_groups_0/notes.txt"), "");
    PassPrinter printer = begun();
    printer.afterProgramPass("../up", UNFUSED);
    printer.beforeProgramPass("b", UNFUSED);
    printer.end();
    printer.begin();
    printer.beforeProgramPass("c", UNFUSED);

    assertThat(files())
        .containsExactly(
            "fusion_groups_0/notes.txt",
            "fusion_groups_0/pass_0_.._up_after.txt",
            "fusion_groups_0/pass_1_b_before.txt",
            "fusion_groups_1/pass_0_c_before.txt");
    assertThat(written("pass_1_b_before.txt"))
        .startsWith("Program {")
        .contains("var_3 = reduce_sum(var_1, dim=[1], keep_dim=False)");
  }

  @Test
  void withNoFolderItDoesNothingAndAFailureIsReportedOnce() throws IOException {
    List<String> failures = new ArrayList<>();
    for (PassPrinter printer :
        List.of(
            new PassPrinter(null), new PassPrinter(Fixtures.write(folder.resolve("file"), "")))) {
      printer.onFailure(failures::add);
      assertThat(
              List.of(
                  printer.begin(),
                  printer.before("a", FUSED),
                  printer.after("a", FUSED),
                  printer.finalView(FUSED),
                  printer.begin()))
          .containsOnly(false);
    }

    assertThat(failures).singleElement().asString().contains("no more passes are printed");
  }

  @Test
  void checksAreLeftOutOfTheFinalViewOnlyWhenCheckingIsOn() throws IOException {
    AccuracyChecks checks = new AccuracyChecks();
    List<Op> first = checks.copiesOf(FUSED.groups().get(2));
    List<Op> second = checks.copiesOf(FUSED.groups().get(2));
    Graph checked =
        grouped(
            List.of(
                List.of(MULTIPLY, EXP), List.of(op("my_acc_check_9", "z", "x")), first, second));

    begun().finalView(checked);
    assertThat(written("grouped_graph.dot"))
        .contains("matmul_3_acc_check_0", "matmul_3_acc_check_1");
    assertThat(written("groups/0_elementwise_mul_0_exp_1.dot")).doesNotContain("acc_check");
    begun().checksAccuracy(true).finalView(checked);
    assertThat(written("grouped_graph.dot")).contains("my_acc_check_9").doesNotContain("matmul");
  }

  @Test
  void theFaultsOfCinnAreNotCopied() throws IOException {
    List<Op> ten =
        IntStream.range(0, 10).mapToObj(i -> op("reduced_" + i, "t" + i, "var_1")).toList();
    Op hostile = Op.of("a\"|{b}<c>", "a_type_of_twenty_or_more_6", List.of("var_4"), List.of("q"));
    Graph graph =
        grouped(
            List.of(
                List.of(hostile),
                ten,
                List.of(MULTIPLY, EXP, EXP),
                List.of(MULTIPLY, SUM, MATMUL)));
    PassPrinter printer = begun();
    printer.after("p", graph);
    printer.finalView(graph);

    assertThat(written("summary.txt"))
        .containsPattern("\n1 +1\n2 +1\n3 +1\n10 +1\n")
        .containsPattern("others +2\nreduce +1")
        .contains("a_type_of_twenty_or_more_6 1");
    assertThat(written("pass_0_p_after.txt")).contains("fetch_list = [var_1, var_2]");
    assertThat(written("grouped_graph.dot"))
        .contains("label=\"var_4\\n[8x4]\\nfloat32\" peripheries=\"2\"")
        .doesNotContain("label=\"var_1\\n", "exp_1/");
    assertThat(
            new Diagrams(grouped(List.of(List.of(Op.of("\"|{x}<\\", "x", List.of(), List.of())))))
                .whole()
                .dot())
        .contains("label=\"\\\"\\|\\{x\\}\\<\\\\\"");
    assertThatThrownBy(() -> new Group("empty", List.of())).hasMessageContaining("no ops");
  }
}
