package dev.benchline.compare.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.graph.Diagram;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
      json.put("type", "drawing").set("base", Json.of(drawing.base()));
      json.set("new", Json.of(drawing.head()));
    } else if (exhibit instanceof Exhibit.Flame flame) {
      json.put("type", "flame").putArray("boxes").addAll(Lists.transform(flame.boxes(), Json::of));
    } else if (exhibit instanceof Exhibit.HotLines lines) {
      json.put("type", "lines").putArray("base").addAll(Lists.transform(lines.base(), Json::of));
      json.putArray("new").addAll(Lists.transform(lines.head(), Json::of));
    }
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
      case "flame" -> Optional.of(flame(json));
      case "lines" ->
          Optional.of(
              new Exhibit.HotLines(json.text("title"), lines(json, "base"), lines(json, "new")));
      default -> Optional.empty();
    };
  }

  private static Exhibit flame(JsonFields json) {
    List<Exhibit.Flame.Box> boxes =
        json.objects("boxes").stream().map(box -> box.as(Exhibit.Flame.Box.class)).toList();
    for (int i = 0; i < boxes.size(); i++) {
      if (boxes.get(i).depth() < 0
          || boxes.get(i).depth() > (i == 0 ? 0 : boxes.get(i - 1).depth() + 1)) {
        throw json.error("each box needs its caller before it");
      }
    }
    return new Exhibit.Flame(json.text("title"), boxes);
  }

  private static List<Exhibit.HotLines.Line> lines(JsonFields json, String side) {
    return json.objects(side).stream().map(line -> line.as(Exhibit.HotLines.Line.class)).toList();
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
    Diagram diagram = json.as(Diagram.class);
    if (!Stream.concat(
            diagram.clusters().stream().map(Diagram.Frame::colour),
            diagram.nodes().stream().map(Diagram.Node::colour))
        .allMatch(colour -> colour.matches("#\\p{XDigit}{6}"))) {
      throw json.error("\"colour\" must be like #8EABFF");
    } else if (diagram.nodes().stream()
            .anyMatch(node -> node.cluster() < -1 || node.cluster() >= diagram.clusters().size())
        || diagram.edges().stream()
            .flatMap(edge -> Stream.of(edge.from(), edge.to()))
            .anyMatch(end -> end < 0 || end >= diagram.nodes().size())) {
      throw json.error("a node or an edge refers to nothing in the drawing");
    }
    return diagram;
  }
}
