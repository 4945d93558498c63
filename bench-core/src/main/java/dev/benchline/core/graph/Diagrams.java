package dev.benchline.core.graph;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the diagrams of one graph. */
@Internal
public final class Diagrams {
  private final Graph graph;
  private final Map<String, Double> nanos;
  private final double longest;
  private final ListMultimap<String, OpPosition> producers = ArrayListMultimap.create();
  private final ListMultimap<String, OpPosition> consumers = ArrayListMultimap.create();
  private final Map<List<String>, Integer> copyNumbers = new HashMap<>();

  private record OpPosition(Group group, Op op) {
    List<String> key() {
      return List.of(group.name(), op.id());
    }
  }

  public Diagrams(Graph graph) {
    this(graph, Map.of());
  }

  /** With any times, by the names of groups, those colour the groups instead of their sizes. */
  public Diagrams(Graph graph, Map<String, Double> nanos) {
    this.graph = graph;
    this.nanos = Map.copyOf(nanos);
    this.longest = nanos.values().stream().mapToDouble(time -> time).max().orElse(0);
    for (Group group : graph.groups()) {
      for (Op op : group.ops()) {
        op.outputs().forEach(output -> producers.put(output, new OpPosition(group, op)));
        op.inputs().forEach(input -> consumers.put(input, new OpPosition(group, op)));
      }
    }
    for (Graph.Recomputed op : graph.recomputed()) {
      IntStream.range(0, op.copies().size())
          .forEach(
              i ->
                  copyNumbers.put(new OpPosition(op.groups().get(i), op.copies().get(i)).key(), i));
    }
  }

  public static String colourOfSize(int size) {
    return size == 1 ? "#E8E8E8" : size <= 3 ? "#FFFFF0" : size <= 10 ? "#F0FFFF" : "#EEE5DE";
  }

  /** From white for no time, to red for as long as the longest group. */
  public static String colourOfShare(double share) {
    return String.format(
        Locale.ROOT, "#FF%02X%02X", Math.round(255 - 135 * share), Math.round(255 - 155 * share));
  }

  /** Every op and value. */
  public Diagram whole() {
    return new Drawing(graph.groups()).diagram();
  }

  /** Some groups, with the ops outside them that they read from or are read by. */
  public Diagram around(List<Group> groups) {
    Drawing drawing = new Drawing(groups);
    drawing.addNeighbours(groups.stream().map(Group::name).collect(toSet()));
    return drawing.diagram();
  }

  /** A node for each group. */
  public Diagram collapsed() {
    Map<String, Integer> places = new HashMap<>();
    graph.groups().forEach(group -> places.put(group.name(), places.size()));
    Set<Diagram.Edge> edges = new LinkedHashSet<>();
    List<Diagram.Node> nodes = new ArrayList<>();
    for (Group group : graph.groups()) {
      group
          .feeds()
          .forEach(
              feed ->
                  producers.get(feed).stream()
                      .limit(1)
                      .forEach(
                          source ->
                              edges.add(
                                  new Diagram.Edge(
                                      requireNonNull(places.get(source.group.name())),
                                      nodes.size()))));
      nodes.add(
          new Diagram.Node(
              List.of(label(group), Ascii.truncate(group.contents(), 40, "…")),
              Diagram.Role.GROUP,
              colour(group),
              -1));
    }
    return new Diagram(List.of(), nodes, List.copyOf(edges));
  }

  private String label(Group group) {
    Double time = nanos.get(group.name());
    return group.name()
        + "(size="
        + group.size()
        + ")"
        + (time == null ? "" : String.format(Locale.ROOT, " %.1f µs", time / 1e3));
  }

  private String colour(Group group) {
    return longest > 0
        ? colourOfShare(nanos.getOrDefault(group.name(), 0.0) / longest)
        : colourOfSize(group.size());
  }

  private final class Drawing {
    private final List<Diagram.Frame> clusters = new ArrayList<>();
    private final List<Diagram.Node> nodes = new ArrayList<>();
    private final Set<Diagram.Edge> edges = new LinkedHashSet<>();

    /** By id, and by the number of the copy where several groups compute it. */
    private final Map<Drawn, Integer> values = new LinkedHashMap<>();

    private record Drawn(String id, String copy) {}

    Drawing(List<Group> groups) {
      Map<String, OpPosition> firstDrawn = new HashMap<>();
      groups.forEach(
          group ->
              group
                  .ops()
                  .forEach(
                      op ->
                          op.outputs()
                              .forEach(
                                  output ->
                                      firstDrawn.putIfAbsent(output, new OpPosition(group, op)))));
      for (Group group : groups) {
        Map<String, OpPosition> own = new HashMap<>();
        group
            .ops()
            .forEach(
                op -> op.outputs().forEach(output -> own.put(output, new OpPosition(group, op))));
        for (Op op : group.ops()) {
          OpPosition place = new OpPosition(group, op);
          int node =
              add(
                  List.of(opLabel(place)),
                  copyNumbers.containsKey(place.key())
                      ? Diagram.Role.RECOMPUTED_OP
                      : Diagram.Role.OP,
                  clusters.size());
          op.inputs()
              .forEach(
                  input ->
                      edges.add(
                          new Diagram.Edge(
                              value(input, own.getOrDefault(input, firstDrawn.get(input))), node)));
          op.outputs().forEach(output -> edges.add(new Diagram.Edge(node, value(output, place))));
        }
        clusters.add(new Diagram.Frame(label(group), colour(group)));
      }
    }

    /** An id need not tell the type, as HLO's do not. */
    private String opLabel(OpPosition place) {
      return (place.op.id().contains(place.op.type()) ? place.op.id() : place.op.type())
          + copy(place);
    }

    private String copy(@Nullable OpPosition place) {
      Integer number = place == null ? null : copyNumbers.get(place.key());
      return number == null ? "" : "/" + number;
    }

    private int value(String id, @Nullable OpPosition producer) {
      return values.computeIfAbsent(
          new Drawn(id, copy(producer)),
          drawn -> {
            Tensor tensor = graph.tensor(id);
            return add(
                Stream.of(id + drawn.copy, tensor.dimensions(), tensor.type())
                    .filter(line -> !line.isEmpty())
                    .toList(),
                graph.fetched().contains(id) ? Diagram.Role.FETCHED_VALUE : Diagram.Role.VALUE,
                clusters.size());
          });
    }

    private int add(List<String> lines, Diagram.Role role, int cluster) {
      nodes.add(new Diagram.Node(lines, role, role.colour(), cluster));
      return nodes.size() - 1;
    }

    void addNeighbours(Set<String> drawnGroups) {
      Set<Integer> computed = edges.stream().map(Diagram.Edge::to).collect(toSet());
      Map<List<String>, Integer> neighbours = new HashMap<>();
      ToIntFunction<OpPosition> neighbour =
          place ->
              neighbours.computeIfAbsent(
                  place.key(), unused -> add(List.of(opLabel(place)), Diagram.Role.NEIGHBOUR, -1));
      values.forEach(
          (value, node) -> {
            if (!computed.contains(node)) {
              producers.get(value.id).stream()
                  .limit(1)
                  .forEach(place -> edges.add(new Diagram.Edge(neighbour.applyAsInt(place), node)));
              return;
            }
            Set<String> computing =
                producers.get(value.id).stream().map(place -> place.group.name()).collect(toSet());
            consumers.get(value.id).stream()
                .filter(
                    place ->
                        !place.op.isCheck()
                            && !drawnGroups.contains(place.group.name())
                            && !computing.contains(place.group.name()))
                .forEach(place -> edges.add(new Diagram.Edge(node, neighbour.applyAsInt(place))));
          });
    }

    Diagram diagram() {
      return new Diagram(clusters, nodes, List.copyOf(edges));
    }
  }
}
