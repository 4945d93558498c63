package dev.benchline.core.pass;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.GroupSummary;
import dev.benchline.core.graph.Op;
import dev.benchline.core.graph.Tensor;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A graph as text, in the forms of CINN. Every list is sorted, so that two dumps can be compared.
 */
final class GraphListings {
  private static final String RULE = "-".repeat(43) + "\n";

  private final Graph graph;
  private final Set<String> leaveTheirGroups;

  GraphListings(Graph graph) {
    this.graph = graph;
    this.leaveTheirGroups = new HashSet<>(graph.fetched());
    graph.groups().forEach(group -> leaveTheirGroups.addAll(group.feeds()));
  }

  /** Until something is fused, all of a graph is shown as one group. */
  static Graph asShown(Graph graph) {
    return isFused(graph) || graph.groups().isEmpty()
        ? graph
        : graph.withGroups(List.of(new Group("group_0", ops(graph))));
  }

  private static boolean isFused(Graph graph) {
    return graph.groups().stream().anyMatch(Group::isFused);
  }

  private static List<Op> ops(Graph graph) {
    return graph.groups().stream().flatMap(group -> group.ops().stream()).toList();
  }

  String program() {
    StringBuilder text = new StringBuilder("Program {\n");
    ops(graph).stream()
        .flatMap(op -> Stream.concat(op.inputs().stream(), op.outputs().stream()))
        .distinct()
        .sorted()
        .map(graph::tensor)
        .forEach(
            tensor ->
                text.append(
                    line(
                        "var "
                            + tensor.id()
                            + " : shape="
                            + literal(shape(tensor))
                            + ", dtype="
                            + type(tensor))));
    text.append('\n');
    ops(graph).forEach(op -> text.append(line(call(op, ""))));
    return text.append("}\n").toString();
  }

  String graph() {
    if (!isFused(graph)) {
      GraphListings whole = new GraphListings(asShown(graph));
      return "Graph {\n"
          + whole.graph.groups().stream().map(whole::body).collect(joining())
          + "}\n";
    }
    return IntStream.range(0, graph.groups().size())
            .mapToObj(i -> "Group " + i + " {\n" + body(graph.groups().get(i)) + "}\n")
            .collect(joining())
        + "\ngraph_fetch_list="
        + graph.fetched()
        + "\n";
  }

  /** A Python function that builds one group by itself. */
  String standAlone(Group group) {
    return "def build(builder):\n" + body(group) + line("return feed_list, fetch_list");
  }

  private String body(Group group) {
    StringBuilder text = new StringBuilder();
    for (String feed : group.feeds()) {
      Tensor tensor = graph.tensor(feed);
      text.append(
          line(
              "%s = builder.create_input(type=%s, shape=%s, id_hint=%s)"
                  .formatted(feed, literal(type(tensor)), literal(shape(tensor)), literal(feed))));
    }
    text.append('\n');
    group.ops().forEach(op -> text.append(line(call(op, "builder."))));
    Set<String> read = group.ops().stream().flatMap(op -> op.inputs().stream()).collect(toSet());
    List<String> fetches =
        group.ops().stream()
            .flatMap(op -> op.outputs().stream())
            .filter(output -> !read.contains(output) || leaveTheirGroups.contains(output))
            .sorted()
            .toList();
    return text.append('\n')
        .append(line("feed_list = " + group.feeds()))
        .append(line("fetch_list = " + fetches))
        .toString();
  }

  private static String call(Op op, String receiver) {
    Stream<String> attributes =
        op.attributes().entrySet().stream()
            .map(attribute -> attribute.getKey() + "=" + literal(attribute.getValue()));
    return (op.outputs().isEmpty() ? "" : String.join(", ", op.outputs()) + " = ")
        + receiver
        + op.type()
        + Stream.concat(op.inputs().stream(), attributes).collect(joining(", ", "(", ")"));
  }

  private static String literal(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? "True" : "False";
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(GraphListings::literal).collect(joining(", ", "[", "]"));
    } else if (value instanceof Number number) {
      return Double.isFinite(number.doubleValue())
          ? number.toString()
          : "float(\"" + number + "\")";
    }
    return TextNode.valueOf(value.toString()).toString();
  }

  private static String line(String text) {
    return "    " + CharMatcher.javaIsoControl().replaceFrom(text, ' ') + "\n";
  }

  private static String type(Tensor tensor) {
    return tensor.type().isEmpty() ? "float32" : tensor.type();
  }

  private static List<Long> shape(Tensor tensor) {
    return Objects.requireNonNullElse(tensor.shape(), List.of(-1L));
  }

  String summary() {
    GroupSummary summary = GroupSummary.of(graph);
    return Stream.of(
            table("Summary of Groups", "Size", summary.bySize()),
            summary.singles().isEmpty()
                ? ""
                : table("Detail of Single Groups", "Type", summary.singles()),
            table(
                "Detail of Fusion Groups",
                "Type",
                ImmutableMap.of("others", summary.others(), "reduce", summary.reductions())))
        .filter(table -> !table.isEmpty())
        .collect(joining("\n\n"));
  }

  private static String table(String title, String column, Map<?, Long> counts) {
    String rows =
        counts.entrySet().stream()
            .filter(count -> count.getValue() > 0)
            .map(count -> row(count.getKey(), count.getValue()))
            .collect(joining());
    return RULE
        + " ".repeat((RULE.length() - title.length()) / 2)
        + title
        + "\n"
        + RULE
        + row(column, "Numbers")
        + rows
        + RULE
        + row("total", counts.values().stream().mapToLong(count -> count).sum())
        + RULE;
  }

  private static String row(Object key, Object count) {
    return Strings.padEnd(key + " ", 20, ' ') + count + "\n";
  }
}
