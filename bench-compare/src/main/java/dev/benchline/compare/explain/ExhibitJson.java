package dev.benchline.compare.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Enums;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.JsonFields;
import dev.benchline.core.graph.Diagram;
import java.util.List;
import java.util.Optional;

/**
 * Exhibits in a saved result. The file may come from anywhere, so all that a page relies on is
 * checked.
 */
final class ExhibitJson {
  private ExhibitJson() {}

  static void write(Exhibit exhibit, ObjectNode json) {
    json.put("title", exhibit.title());
    if (exhibit instanceof Exhibit.Table table) {
      table.columns().forEach(json.put("type", "table").putArray("columns")::add);
      ArrayNode rows = json.putArray("rows");
      table.rows().forEach(row -> row.forEach(rows.addObject().putArray("cells")::add));
    } else if (exhibit instanceof Exhibit.Diff diff) {
      ArrayNode hunks = json.put("type", "diff").put("cut", diff.cut()).putArray("hunks");
      for (List<TextDiff.Row> hunk : diff.hunks()) {
        ArrayNode rows = hunks.addObject().putArray("rows");
        hunk.forEach(
            row ->
                rows.addObject()
                    .put("base", row.base())
                    .put("new", row.head())
                    .put("same", row.same()));
      }
    } else if (exhibit instanceof Exhibit.Drawing drawing) {
      write(drawing.base(), json.put("type", "drawing").putObject("base"));
      write(drawing.head(), json.putObject("new"));
    }
  }

  private static void write(Diagram diagram, ObjectNode json) {
    ArrayNode clusters = json.putArray("clusters");
    diagram
        .clusters()
        .forEach(
            cluster ->
                clusters.addObject().put("label", cluster.label()).put("colour", cluster.colour()));
    ArrayNode nodes = json.putArray("nodes");
    for (Diagram.Node node : diagram.nodes()) {
      ObjectNode one =
          nodes
              .addObject()
              .put("role", node.role().name())
              .put("colour", node.colour())
              .put("cluster", node.cluster());
      node.lines().forEach(one.putArray("lines")::add);
    }
    ArrayNode edges = json.putArray("edges");
    diagram
        .edges()
        .forEach(edge -> edges.addObject().put("from", edge.from()).put("to", edge.to()));
  }

  /** Empty for a type that a later release added. */
  static Optional<Exhibit> read(JsonFields json) {
    return switch (json.text("type")) {
      case "table" -> Optional.of(table(json));
      case "diff" ->
          Optional.of(
              new Exhibit.Diff(
                  json.text("title"),
                  json.objects("hunks").stream().map(ExhibitJson::hunk).toList(),
                  json.flag("cut", false)));
      case "drawing" ->
          Optional.of(
              new Exhibit.Drawing(
                  json.text("title"), diagram(json.object("base")), diagram(json.object("new"))));
      default -> Optional.empty();
    };
  }

  private static Exhibit table(JsonFields json) {
    List<String> columns = json.texts("columns");
    List<List<String>> rows = json.objects("rows").stream().map(row -> row.texts("cells")).toList();
    if (rows.stream().anyMatch(row -> row.size() != columns.size())) {
      throw json.error("each row needs a cell for each column");
    }
    return new Exhibit.Table(json.text("title"), columns, rows);
  }

  private static List<TextDiff.Row> hunk(JsonFields json) {
    return json.objects("rows").stream()
        .map(
            row ->
                new TextDiff.Row(
                    row.has("base") ? row.text("base") : null,
                    row.has("new") ? row.text("new") : null,
                    row.flag("same", false)))
        .toList();
  }

  private static Diagram diagram(JsonFields json) {
    List<Diagram.Cluster> clusters =
        json.objects("clusters").stream()
            .map(cluster -> new Diagram.Cluster(cluster.text("label"), colour(cluster)))
            .toList();
    List<Diagram.Node> nodes =
        json.objects("nodes").stream().map(node -> node(node, clusters.size())).toList();
    List<Diagram.Edge> edges =
        json.objects("edges").stream()
            .map(
                edge ->
                    new Diagram.Edge(
                        place(edge, "from", nodes.size()), place(edge, "to", nodes.size())))
            .toList();
    return new Diagram(clusters, nodes, edges);
  }

  private static Diagram.Node node(JsonFields json, int clusters) {
    Diagram.Role role =
        Enums.getIfPresent(Diagram.Role.class, json.text("role")).or(Diagram.Role.OP);
    return new Diagram.Node(
        json.texts("lines"),
        role,
        colour(json),
        json.integer("cluster") < 0 ? -1 : place(json, "cluster", clusters));
  }

  private static int place(JsonFields json, String key, int count) {
    int place = json.integer(key);
    if (place < 0 || place >= count) {
      throw json.error('"' + key + "\" refers to nothing in the drawing");
    }
    return place;
  }

  private static String colour(JsonFields json) {
    if (!json.text("colour").matches("#\\p{XDigit}{6}")) {
      throw json.error("\"colour\" must be like #8EABFF");
    }
    return json.text("colour");
  }
}
