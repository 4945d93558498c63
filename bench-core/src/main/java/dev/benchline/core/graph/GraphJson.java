package dev.benchline.core.graph;

import static com.fasterxml.jackson.annotation.Nulls.SET;
import static com.fasterxml.jackson.annotation.Nulls.SKIP;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.MayBeAbsent;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Benchline's own form of a graph, which any compiler can write. */
@Internal
public final class GraphJson implements Format<Graph> {
  /** The name of the file in a folder of {@code PassPrinter}. */
  public static final String FILE = "graph.json";

  private record Document(
      List<GroupEntry> groups,
      List<ValueEntry> values,
      List<String> fetched,
      @JsonSetter(nulls = SET) @Nullable Boolean copiesShareIds) {}

  /** The size and the contents are written for readers, and never read. */
  private record GroupEntry(
      @JsonSetter(nulls = SET) @Nullable String name,
      @JsonSetter(nulls = SET) @Nullable Object size,
      @JsonSetter(nulls = SET) @Nullable Object contents,
      List<OpEntry> ops) {
    static GroupEntry of(Group group) {
      return new GroupEntry(
          group.name(), group.size(), group.contents(), Lists.transform(group.ops(), OpEntry::of));
    }
  }

  private record OpEntry(
      String id,
      String type,
      List<String> inputs,
      @JsonSetter(nulls = SET) @Nullable List<String> outputs,
      @JsonSetter(contentNulls = SKIP) Map<String, Object> attributes) {
    static OpEntry of(Op op) {
      return new OpEntry(op.id(), op.type(), op.inputs(), op.outputs(), op.attributes());
    }

    Op toOp() {
      return new Op(id, type, inputs, requireNonNullElse(outputs, List.of(id)), attributes, false);
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record ValueEntry(
      String id,
      @MayBeAbsent String type,
      @JsonSetter(nulls = SET) @Nullable List<? extends Number> shape,
      @JsonSetter(nulls = SET) @Nullable String origin) {
    static ValueEntry of(Tensor tensor) {
      return new ValueEntry(
          tensor.id(),
          tensor.type(),
          tensor.shape(),
          tensor.origin().equals(tensor.id()) ? null : tensor.origin());
    }

    Tensor toTensor() {
      return new Tensor(
          id,
          type,
          shape == null ? null : Lists.transform(shape, Number::longValue),
          requireNonNullElse(origin, id));
    }
  }

  public static ObjectNode write(Graph graph) {
    return Json.of(
        new Document(
            Lists.transform(graph.groups(), GroupEntry::of),
            new TreeMap<>(graph.tensors()).values().stream().map(ValueEntry::of).toList(),
            List.copyOf(graph.fetched()),
            graph.copies() == Graph.Copies.SAME_ID));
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
    Document document = json.as(Document.class);
    List<Group> groups = new ArrayList<>();
    Map<String, Tensor> tensors = new HashMap<>();
    document.values.forEach(value -> tensors.put(value.id, value.toTensor()));
    try {
      for (GroupEntry group : document.groups) {
        groups.add(
            new Group(
                requireNonNullElse(group.name, "group_" + groups.size()),
                Lists.transform(group.ops, OpEntry::toOp)));
      }
      return new Graph(
          groups,
          tensors,
          Set.copyOf(document.fetched),
          requireNonNullElse(document.copiesShareIds, true)
              ? Graph.Copies.SAME_ID
              : Graph.Copies.SAME_VALUE,
          List.of());
    } catch (IllegalArgumentException e) {
      throw json.error(String.valueOf(e.getMessage()));
    }
  }
}
