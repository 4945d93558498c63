package dev.benchline.report.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.graph.Diagram;
import dev.benchline.core.graph.Diagrams;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.Group;
import dev.benchline.report.Quantities;
import dev.benchline.report.Templates;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Draws one graph. */
public final class Pictures {
  /** A graph with more ops than this is drawn with a node for each group. */
  private static final int MAX_OPS_IN_FULL = 40;

  /** The kinds of file. */
  public enum Kind {
    SVG,
    DOT
  }

  /** An entry of the legend. */
  @Internal
  public record Key(String text, String colour) {}

  private final Graph graph;
  private final Diagrams diagrams;
  private final Map<String, Double> nanos;

  public Pictures(Graph graph) {
    this(graph, Map.of());
  }

  /** With any times, by the names of groups, those colour the groups instead of their sizes. */
  public Pictures(Graph graph, Map<String, Double> nanos) {
    this.graph = graph;
    this.nanos = Map.copyOf(nanos);
    this.diagrams = new Diagrams(graph, nanos);
  }

  /**
   * Writes the whole graph. Dot has every op; SVG has a node for each group if the graph is large.
   *
   * @throws BenchlineException if it is too large even for that
   */
  public void write(Kind kind, OutputStream out) throws IOException {
    write(kind, "The graph", kind == Kind.DOT ? diagrams.whole() : overview(), out);
  }

  /** Writes one group, with the ops beside it. */
  public void write(Kind kind, Group group, OutputStream out) throws IOException {
    write(kind, group.name(), diagrams.around(List.of(group)), out);
  }

  private void write(Kind kind, String title, Diagram diagram, OutputStream out)
      throws IOException {
    if (kind == Kind.DOT) {
      out.write(diagram.dot().getBytes(UTF_8));
      return;
    }
    Picture picture =
        Picture.of(title, diagram)
            .orElseThrow(
                () ->
                    new BenchlineException(
                        title
                            + " is too large to draw, with "
                            + diagram.nodes().size()
                            + " nodes and "
                            + diagram.edges().size()
                            + " edges; write it as dot, or draw one group with --group"));
    Templates.fill("graph/file.ftlh", Map.of("picture", picture, "legend", legend()), out);
  }

  Graph graph() {
    return graph;
  }

  Map<String, Double> nanos() {
    return nanos;
  }

  boolean isCollapsed() {
    return graph.opCount() > MAX_OPS_IN_FULL;
  }

  Optional<Picture> ofGraph() {
    return Picture.of("The graph", overview());
  }

  Optional<Picture> of(String title, List<Group> groups) {
    return Picture.of(title, diagrams.around(groups));
  }

  private Diagram overview() {
    return isCollapsed() ? diagrams.collapsed() : diagrams.whole();
  }

  List<Key> legend() {
    List<Key> keys =
        new ArrayList<>(
            List.of(
                new Key("op", Diagram.Role.OP.colour()),
                new Key("recomputed op", Diagram.Role.RECOMPUTED_OP.colour()),
                new Key("op outside", Diagram.Role.NEIGHBOUR.colour()),
                new Key("value", Diagram.Role.VALUE.colour()),
                new Key("fetched value", Diagram.Role.FETCHED_VALUE.colour())));
    if (nanos.isEmpty()) {
      ImmutableMap.of("group of 1", 1, "2 or 3", 3, "4 to 10", 10, "over 10", 11)
          .forEach((text, size) -> keys.add(new Key(text, Diagrams.colourOfSize(size))));
    } else {
      keys.add(new Key("no time", Diagrams.colourOfShare(0)));
      keys.add(
          new Key(Quantities.time(Collections.max(nanos.values())), Diagrams.colourOfShare(1)));
    }
    return keys;
  }
}
