package dev.benchline.compare.explain;

import com.google.common.collect.Maps;
import dev.benchline.core.stack.Frame;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A function in which the new side spends more time.
 *
 * @param members the functions whose time counts as its own on either side: itself, those that it
 *     replaces, and the callers that it is no longer inlined into
 * @param formerHosts those callers
 */
record HotSpot(String function, Set<String> members, Set<String> formerHosts, double share) {
  boolean owns(List<Frame> stack) {
    return members.contains(StackOwners.name(stack));
  }

  /** The frames of one side in which it spends a notable part of its time. */
  Stream<Frame> framesIn(TimeBreakdown.Side side) {
    Map<Frame, Double> frames = side.nanos().only(this::owns).by(StackOwners::frame);
    double least = 0.02 * side.nanos().sum(this::owns);
    return Maps.filterValues(frames, nanos -> nanos >= least).keySet().stream();
  }
}
