package dev.benchline.core.graph;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.Map;

/**
 * One operation of a graph.
 *
 * @param id an op that several groups compute has the same id in each
 * @param inputs the ids of values
 * @param attributes strings, numbers, booleans and lists of them
 * @param isCheck true for an op that is there only to check another's accuracy
 */
public record Op(
    String id,
    String type,
    List<String> inputs,
    List<String> outputs,
    Map<String, Object> attributes,
    boolean isCheck) {
  public Op {
    inputs = List.copyOf(inputs);
    outputs = List.copyOf(outputs);
    attributes = ImmutableSortedMap.copyOf(attributes);
  }

  public static Op of(String id, String type, List<String> inputs, List<String> outputs) {
    return new Op(id, type, inputs, outputs, Map.of(), false);
  }

  public Op with(String attribute, Object value) {
    return new Op(
        id,
        type,
        inputs,
        outputs,
        ImmutableMap.<String, Object>builder()
            .putAll(attributes)
            .put(attribute, value)
            .buildKeepingLast(),
        isCheck);
  }

  /**
   * True for {@code reduce}, XLA's {@code reduce-window}, and types such as CINN's {@code
   * reduce_sum}.
   */
  public boolean isReduction() {
    return type.equals("reduce")
        || type.equals("reduce-window")
        || type.startsWith("reduce_")
        || type.endsWith(".reduce");
  }
}
