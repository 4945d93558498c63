package dev.benchline.core.graph;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Benchline's own form of a graph, which any compiler can write. */
@Internal
public final class GraphJson implements Format<Graph> {
  /** The name of the file in a folder of {@code PassPrinter}. */
  public static final String FILE = "graph.json";

  public static ObjectNode write(Graph graph) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    ArrayNode groups = json.putArray("groups");
    for (Group group : graph.groups()) {
      ArrayNode ops =
          groups
              .addObject()
              .put("name", group.name())
              .put("size", group.size())
              .put("contents", group.contents())
              .putArray("ops");
      for (Op op : group.ops()) {
        ObjectNode node = ops.addObject().put("id", op.id()).put("type", op.type());
        op.inputs().forEach(node.putArray("inputs")::add);
        op.outputs().forEach(node.putArray("outputs")::add);
        node.set("attributes", Json.MAPPER.valueToTree(op.attributes()));
      }
    }
    ArrayNode values = json.putArray("values");
    for (Tensor tensor : new TreeMap<>(graph.tensors()).values()) {
      ObjectNode node = values.addObject().put("id", tensor.id()).put("type", tensor.type());
      Optional.ofNullable(tensor.shape())
          .ifPresent(shape -> shape.forEach(node.putArray("shape")::add));
      if (!tensor.origin().equals(tensor.id())) {
        node.put("origin", tensor.origin());
      }
    }
    graph.fetched().forEach(json.putArray("fetched")::add);
    return json.put("copiesShareIds", graph.copies() == Graph.Copies.SAME_ID);
  }

  @Override
  public boolean recognises(InputFile input) {
    return file(input).hasJsonKey(1, "groups");
  }

  private static InputFile file(InputFile input) {
    if (!Files.isDirectory(input.path())) {
      return input;
    }
    List<Path> found =
        InputPaths.inFolder(input.path()).stream().filter(file -> file.endsWith(FILE)).toList();
    return found.size() == 1 ? new InputFile(found.get(0)) : input;
  }

  @Override
  public Graph read(InputFile input) {
    JsonFields json = file(input).json();
    Map<String, Group> groups = new LinkedHashMap<>();
    for (JsonFields group : json.objects("groups")) {
      String name = group.text("name", "group_" + groups.size());
      List<Op> ops = group.objects("ops").stream().map(GraphJson::op).toList();
      if (ops.isEmpty()) {
        throw group.error("\"ops\" is missing or empty; a group needs at least one");
      } else if (groups.put(name, new Group(name, ops)) != null) {
        throw group.error("another group is named " + name);
      }
    }
    Map<String, Tensor> tensors = new HashMap<>();
    for (JsonFields value : json.objects("values")) {
      List<Long> shape =
          value.has("shape")
              ? Arrays.stream(value.numbers("shape")).mapToObj(Math::round).toList()
              : null;
      tensors.put(
          value.text("id"),
          new Tensor(
              value.text("id"),
              value.text("type", ""),
              shape,
              value.text("origin", value.text("id"))));
    }
    return new Graph(
        List.copyOf(groups.values()),
        tensors,
        Set.copyOf(json.texts("fetched")),
        json.flag("copiesShareIds", true) ? Graph.Copies.SAME_ID : Graph.Copies.SAME_VALUE,
        List.of());
  }

  private static Op op(JsonFields op) {
    Map<String, Object> attributes = new HashMap<>();
    if (op.has("attributes")) {
      op.object("attributes").node().properties().stream()
          .filter(entry -> !entry.getValue().isNull())
          .forEach(
              entry ->
                  attributes.put(
                      entry.getKey(), Json.MAPPER.convertValue(entry.getValue(), Object.class)));
    }
    return new Op(
        op.text("id"),
        op.text("type"),
        op.texts("inputs"),
        op.has("outputs") ? op.texts("outputs") : List.of(op.text("id")),
        attributes,
        false);
  }
}
