package dev.benchline.core.graph;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects a graph from an IR in which names are reused, and many statements only pass a value on.
 */
@Internal
public final class GraphBuilder {
  private final List<Group> groups = new ArrayList<>();
  private final Map<String, Tensor> tensors = new LinkedHashMap<>();
  private final Set<String> fetched = new HashSet<>();
  private final Multiset<String> valueNames = HashMultiset.create();
  private final Multiset<String> groupNames = HashMultiset.create();

  /** Declares a value, and returns its id: the name, with a number if it has been used before. */
  public String value(String name, String type, @Nullable List<Long> shape, String origin) {
    String id = unique(name, valueNames);
    tensors.put(id, new Tensor(id, type, shape, origin));
    return id;
  }

  /** Does nothing if there are no ops. */
  public void group(String name, List<Op> ops) {
    if (!ops.isEmpty()) {
      groups.add(new Group(unique(name, groupNames), ops));
    }
  }

  public void fetch(String id) {
    fetched.add(id);
  }

  private static String unique(String name, Multiset<String> used) {
    int before = used.add(name, 1);
    return before == 0 ? name : name + " (" + (before + 1) + ")";
  }

  public Graph build(Graph.Copies copies) {
    return new Graph(groups, tensors, fetched, copies, List.of());
  }
}
