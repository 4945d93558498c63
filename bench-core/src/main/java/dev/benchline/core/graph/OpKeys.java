package dev.benchline.core.graph;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import dev.benchline.core.Internal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Identifies ops by what they compute, and so across builds, in which their names differ. */
@Internal
public final class OpKeys {
  private final Graph graph;
  private final Map<String, Op> producers = new HashMap<>();
  private final IdentityHashMap<Op, Long> keys = new IdentityHashMap<>();

  public OpKeys(Graph graph) {
    this.graph = graph;
    graph
        .groups()
        .forEach(
            group ->
                group
                    .ops()
                    .forEach(
                        op -> op.outputs().forEach(output -> producers.putIfAbsent(output, op))));
  }

  /** A hash of the op's type, attributes and shapes, and of the keys of its inputs. */
  public long of(Op wanted) {
    Deque<Op> pending = new ArrayDeque<>(List.of(wanted));
    Set<Op> entered = Sets.newIdentityHashSet();
    while (!pending.isEmpty()) {
      Op op = pending.element();
      if (!keys.containsKey(op) && entered.add(op)) {
        op.inputs().stream()
            .map(producers::get)
            .filter(producer -> producer != null && !entered.contains(producer))
            .forEach(pending::push);
      } else {
        keys.computeIfAbsent(pending.pop(), this::hash);
      }
    }
    return requireNonNull(keys.get(wanted));
  }

  private long hash(Op op) {
    StringBuilder text = new StringBuilder(op.type()).append(op.attributes());
    op.outputs().stream()
        .map(graph::tensor)
        .forEach(output -> text.append(output.type()).append(output.dimensions()));
    for (String input : op.inputs()) {
      Op producer = producers.get(input);
      // In a cycle, one producer has no key yet.
      text.append('\n')
          .append(
              producer == null
                  ? graph.tensor(input).origin()
                  : keys.get(producer) + "#" + producer.outputs().indexOf(input));
    }
    return Hashing.farmHashFingerprint64().hashUnencodedChars(text).asLong();
  }
}
