package dev.benchline.core.graph;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Counts of a graph's groups, sorted by their keys.
 *
 * @param singles the groups of one op, by its type
 * @param reductions the fused groups that hold a reduction
 * @param others the other fused groups
 */
public record GroupSummary(
    Map<Integer, Long> bySize, Map<String, Long> singles, long reductions, long others) {
  public static GroupSummary of(Graph graph) {
    List<Group> fused = graph.groups().stream().filter(Group::isFused).toList();
    long reductions = fused.stream().filter(Group::hasReduction).count();
    return new GroupSummary(
        graph.groups().stream().collect(groupingBy(Group::size, TreeMap::new, counting())),
        graph.groups().stream()
            .filter(group -> !group.isFused())
            .collect(groupingBy(group -> group.ops().get(0).type(), TreeMap::new, counting())),
        reductions,
        fused.size() - reductions);
  }
}
