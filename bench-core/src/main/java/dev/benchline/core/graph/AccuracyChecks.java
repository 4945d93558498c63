package dev.benchline.core.graph;

import com.google.common.collect.Lists;
import dev.benchline.core.Internal;
import java.util.List;
import java.util.Set;

/**
 * Makes the ops that compute a group's values a second time, unfused, to check their accuracy. Use
 * one for each compile.
 */
@Internal
public final class AccuracyChecks {
  private int count;

  /**
   * A copy of each op, marked as a check. The ids of the copies and of their values end in {@code
   * _acc_check_} and a number that no other call gives.
   */
  public List<Op> copiesOf(Group group) {
    String suffix = "_acc_check_" + count++;
    Set<String> feeds = group.feeds();
    return group.ops().stream()
        .map(
            op ->
                new Op(
                    op.id() + suffix,
                    op.type(),
                    Lists.transform(
                        op.inputs(), input -> feeds.contains(input) ? input : input + suffix),
                    Lists.transform(op.outputs(), output -> output + suffix),
                    op.attributes(),
                    true))
        .toList();
  }

  /** The graph without the groups that hold a check. */
  public static Graph removedFrom(Graph graph) {
    return graph.withGroups(
        graph.groups().stream()
            .filter(group -> group.ops().stream().noneMatch(Op::isCheck))
            .toList());
  }
}
