package dev.benchline.core.graph;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.benchline.core.Internal;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What to draw of a graph, before any layout. An edge refers to nodes by their place in the list.
 */
@Internal
public record Diagram(List<Frame> clusters, List<Node> nodes, List<Edge> edges) {
  /** What a node stands for. The colours are CINN's. */
  public enum Role {
    OP("#8EABFF"),
    RECOMPUTED_OP("#836FFF"),
    NEIGHBOUR("#ff7f00"),
    VALUE("#FFDC85"),
    FETCHED_VALUE("#43CD80"),
    /** A collapsed group, whose colour is its own. */
    GROUP("");

    private final String colour;

    Role(String colour) {
      this.colour = colour;
    }

    public String colour() {
      return colour;
    }

    public boolean isValue() {
      return this == VALUE || this == FETCHED_VALUE;
    }
  }

  public record Frame(String label, String colour) {}

  /** {@code cluster} is a place in the list of clusters, or -1 for none. */
  public record Node(List<String> lines, Role role, String colour, int cluster) {}

  public record Edge(int from, int to) {}

  /** In Graphviz's language. */
  public String dot() {
    StringBuilder dot = new StringBuilder("digraph G {\n");
    Map<Integer, List<Integer>> byCluster =
        IntStream.range(0, nodes.size())
            .boxed()
            .collect(groupingBy(node -> nodes.get(node).cluster));
    for (int i = 0; i < clusters.size(); i++) {
      dot.append("   subgraph cluster_")
          .append(i)
          .append(" {\n      label=\"")
          .append(escaped(clusters.get(i).label, "\"\\"))
          .append("\"\n      color=\"grey\"\n      style=\"filled\"\n      fillcolor=\"")
          .append(clusters.get(i).colour)
          .append("\"\n");
      byCluster.getOrDefault(i, List.of()).forEach(node -> dot.append("      ").append(node(node)));
      dot.append("   }\n");
    }
    byCluster.getOrDefault(-1, List.of()).forEach(node -> dot.append("   ").append(node(node)));
    edges.forEach(
        edge ->
            dot.append("   node_")
                .append(edge.from)
                .append("->node_")
                .append(edge.to)
                .append('\n'));
    return dot.append("} // end G\n").toString();
  }

  private String node(int index) {
    Node node = nodes.get(index);
    String label =
        node.lines.stream()
            .map(line -> escaped(line, node.role.isValue() ? "\"\\" : "\"\\{}<>|"))
            .collect(joining("\\n"));
    String shape =
        node.role == Role.VALUE
            ? ""
            : node.role == Role.FETCHED_VALUE ? " peripheries=\"2\"" : " shape=\"Mrecord\"";
    return "node_"
        + index
        + "[label=\""
        + label
        + '"'
        + shape
        + " color=\""
        + node.colour
        + "\" style=\"filled\"]\n";
  }

  private static String escaped(String text, String special) {
    return CharMatcher.javaIsoControl()
        .replaceFrom(text, ' ')
        .replaceAll("[" + Pattern.quote(special) + "]", "\\\\$0")
        .replace("&", "&amp;");
  }
}
