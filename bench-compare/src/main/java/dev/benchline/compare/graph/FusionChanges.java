package dev.benchline.compare.graph;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.Op;
import dev.benchline.core.graph.OpKeys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * How the groups of two builds differ. Ops are matched by what they compute, since their names
 * change from build to build.
 *
 * @param lost the base's fused groups whose ops lie in no single group of the new build
 * @param gained the reverse
 * @param onlyInBase the ops that the new build does not compute at all, which say nothing of fusion
 */
public record FusionChanges(
    Graph base,
    Graph head,
    List<Fusion> lost,
    List<Fusion> gained,
    List<Op> onlyInBase,
    List<Op> onlyInHead) {
  /** A fused group, and the groups over which the other build spreads its ops. */
  public record Fusion(Group group, List<Group> parts) {}

  public static FusionChanges of(Graph base, Graph head) {
    Side before = new Side(base);
    Side after = new Side(head);
    return new FusionChanges(
        base,
        head,
        before.splitIn(after),
        after.splitIn(before),
        before.missingFrom(after),
        after.missingFrom(before));
  }

  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(base.warnings());
    warnings.addAll(head.warnings());
    if (2 * onlyInBase.size() > base.opCount() && 2 * onlyInHead.size() > head.opCount()) {
      warnings.add(
          "most ops are in one build only, so a lost fusion could go unseen; are these the same program, with the same shapes?");
    }
    return warnings;
  }

  private static final class Side {
    private final Graph graph;
    private final OpKeys keys;

    /** Places in the graph's list of groups, since a group's own hash covers all its ops. */
    private final SetMultimap<Long, Integer> groupsByKey = LinkedHashMultimap.create();

    Side(Graph graph) {
      this.graph = graph;
      this.keys = new OpKeys(graph);
      for (int i = 0; i < graph.groups().size(); i++) {
        for (Op op : graph.groups().get(i).ops()) {
          groupsByKey.put(keys.of(op), i);
        }
      }
    }

    List<Fusion> splitIn(Side other) {
      List<Fusion> split = new ArrayList<>();
      for (Group group : graph.groups()) {
        List<Long> shared =
            group.ops().stream()
                .map(keys::of)
                .distinct()
                .filter(other.groupsByKey::containsKey)
                .sorted(Comparator.comparingInt(key -> other.groupsByKey.get(key).size()))
                .toList();
        if (shared.size() > 1
            && other.groupsByKey.get(shared.get(0)).stream()
                .noneMatch(
                    place ->
                        shared.stream()
                            .allMatch(key -> other.groupsByKey.containsEntry(key, place)))) {
          split.add(new Fusion(group, other.groupsCovering(shared)));
        }
      }
      return split;
    }

    /** With the rarest keys first, a recomputed op adds a group only if none so far has it. */
    private List<Group> groupsCovering(List<Long> rarestFirst) {
      Set<Integer> places = new TreeSet<>();
      for (long key : rarestFirst) {
        if (groupsByKey.get(key).stream().noneMatch(places::contains)) {
          places.add(groupsByKey.get(key).iterator().next());
        }
      }
      return places.stream().map(graph.groups()::get).toList();
    }

    List<Op> missingFrom(Side other) {
      return graph.groups().stream()
          .flatMap(group -> group.ops().stream())
          .filter(op -> !other.groupsByKey.containsKey(keys.of(op)))
          .toList();
    }
  }
}
