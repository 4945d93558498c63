import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.Op;
import dev.benchline.core.graph.Tensor;
import dev.benchline.core.pass.PassPrinter;
import dev.benchline.core.pass.PassStatistics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Compiles a softmax, and shows its work. Arguments: a folder, then any passes to leave out. */
public final class TinyCompiler {
  private TinyCompiler() {}

  public static void main(String[] arguments) {
    Map<String, UnaryOperator<Graph>> passes = new LinkedHashMap<>();
    passes.put("remove-dead-ops", TinyCompiler::removeDeadOps);
    passes.put("fuse", TinyCompiler::fuse);
    List.of(arguments).subList(1, arguments.length).forEach(passes::remove);

    PassStatistics statistics = PassStatistics.recording();
    PassPrinter printer = new PassPrinter(Path.of(arguments[0]));
    Graph graph = softmax();
    printer.begin();
    for (String pass : passes.keySet()) {
      printer.before(pass, graph);
      try (PassStatistics.Scope scope = statistics.open(pass)) {
        graph = passes.get(pass).apply(graph);
      }
      printer.after(pass, graph);
    }
    printer.finalView(graph);
    printer.end();
    System.out.print(statistics.summary().text());
  }

  private static Graph softmax() {
    return Graph.unfused(
        List.of(
            Op.of("scale_0", "scale", List.of("x"), List.of("scaled")).with("factor", 0.5),
            Op.of("tanh_1", "tanh", List.of("x"), List.of("unused")),
            Op.of("exp_2", "exp", List.of("scaled"), List.of("e")),
            Op.of("reduce_sum_3", "reduce_sum", List.of("e"), List.of("sum")).with("dim", 1),
            Op.of("divide_4", "divide", List.of("e", "sum"), List.of("y"))),
        List.of(Tensor.of("x", "float32", 8, 16), Tensor.of("y", "float32", 8, 16)),
        Set.of("y"));
  }

  private static Graph removeDeadOps(Graph graph) {
    List<String> read = new ArrayList<>(graph.fetched());
    graph.groups().forEach(group -> read.addAll(group.feeds()));
    return graph.withGroups(
        graph.groups().stream()
            .filter(group -> read.containsAll(group.ops().get(0).outputs()))
            .toList());
  }

  /** Joins each op to the one before it, and starts anew after a reduction. */
  private static Graph fuse(Graph graph) {
    List<List<Op>> groups = new ArrayList<>();
    boolean open = false;
    for (Group group : graph.groups()) {
      if (!open) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).addAll(group.ops());
      open = !group.hasReduction();
    }
    return Graph.grouped(groups, graph.tensors().values(), graph.fetched());
  }
}
