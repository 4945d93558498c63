package dev.benchline.report.graph;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import dev.benchline.core.Internal;
import dev.benchline.core.graph.Diagram;
import java.util.List;
import java.util.Optional;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.math.ElkPadding;
import org.eclipse.elk.core.math.KVector;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.HierarchyHandling;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * A diagram laid out from top to bottom by Eclipse ELK, in pixels. The template {@code
 * picture.ftlh} draws it.
 */
@Internal
public record Picture(
    String title,
    double width,
    double height,
    List<Box> clusters,
    List<Box> nodes,
    List<List<Point>> edges) {
  /** Past these, layout takes minutes and nobody could read the result. */
  static final int MAX_NODES = 600;

  private static final int MAX_EDGES = 1500;
  private static final int MAX_LABEL = 64;

  /** Of a monospace font at 12 px. */
  private static final double CHARACTER_WIDTH = 7.3;

  private static final double LINE_HEIGHT = 14;

  /** {@code role} is the name of a {@link Diagram.Role}, or empty for a cluster. */
  public record Box(
      double x,
      double y,
      double width,
      double height,
      List<String> lines,
      String colour,
      String role) {}

  public record Point(double x, double y) {}

  /** Empty if the diagram is too large. */
  static Optional<Picture> of(String title, Diagram diagram) {
    if (diagram.nodes().size() > MAX_NODES || diagram.edges().size() > MAX_EDGES) {
      return Optional.empty();
    }
    ElkNode root = ElkGraphUtil.createGraph();
    root.setProperty(CoreOptions.DIRECTION, Direction.DOWN);
    root.setProperty(CoreOptions.HIERARCHY_HANDLING, HierarchyHandling.INCLUDE_CHILDREN);
    List<ElkNode> clusters =
        diagram.clusters().stream().map(cluster -> cluster(root, cluster)).toList();
    List<ElkNode> nodes =
        diagram.nodes().stream()
            .map(node -> node(node.cluster() < 0 ? root : clusters.get(node.cluster()), node))
            .toList();
    List<ElkEdge> edges =
        diagram.edges().stream()
            .map(
                edge -> ElkGraphUtil.createSimpleEdge(nodes.get(edge.from()), nodes.get(edge.to())))
            .toList();
    new RecursiveGraphLayoutEngine().layout(root, new NullElkProgressMonitor());
    List<Box> clusterBoxes =
        Streams.zip(
                clusters.stream(),
                diagram.clusters().stream(),
                (placed, cluster) -> box(placed, List.of(cluster.label()), cluster.colour(), ""))
            .toList();
    return Optional.of(
        new Picture(
            title,
            clusterBoxes.stream()
                .mapToDouble(box -> box.x + widthOf(box.lines))
                .reduce(root.getWidth(), Math::max),
            root.getHeight(),
            clusterBoxes,
            Streams.zip(
                    nodes.stream(),
                    diagram.nodes().stream(),
                    (placed, node) -> box(placed, node.lines(), node.colour(), node.role().name()))
                .toList(),
            edges.stream()
                .flatMap(edge -> edge.getSections().stream().map(section -> route(edge, section)))
                .toList()));
  }

  /**
   * ELK ignores a cluster's least size when it lays out across clusters, so padding makes room for
   * the label.
   */
  private static ElkNode cluster(ElkNode root, Diagram.Frame cluster) {
    ElkNode node = ElkGraphUtil.createNode(root);
    double side = Math.max(10, (widthOf(List.of(cluster.label())) - 70) / 2);
    node.setProperty(CoreOptions.PADDING, new ElkPadding(26, side, 10, side));
    return node;
  }

  private static ElkNode node(ElkNode parent, Diagram.Node node) {
    ElkNode placed = ElkGraphUtil.createNode(parent);
    placed.setDimensions(
        Math.max(70, widthOf(node.lines())), node.lines().size() * LINE_HEIGHT + 10);
    return placed;
  }

  private static double widthOf(List<String> lines) {
    return Math.min(MAX_LABEL, lines.stream().mapToInt(String::length).max().orElse(0))
            * CHARACTER_WIDTH
        + 18;
  }

  /** XML has no way to write a control character. */
  private static Box box(ElkNode node, List<String> lines, String colour, String role) {
    KVector corner = ElkUtil.absolutePosition(node);
    return new Box(
        corner.x,
        corner.y,
        node.getWidth(),
        node.getHeight(),
        lines.stream()
            .map(
                line ->
                    Ascii.truncate(
                        CharMatcher.javaIsoControl().replaceFrom(line, ' '), MAX_LABEL, "…"))
            .toList(),
        colour,
        role);
  }

  private static List<Point> route(ElkEdge edge, ElkEdgeSection section) {
    KVector origin = ElkUtil.absolutePosition(edge.getContainingNode());
    return ElkUtil.createVectorChain(section).stream()
        .map(point -> new Point(origin.x + point.x, origin.y + point.y))
        .toList();
  }
}
