package dev.benchline.compare.explain;

import com.google.common.collect.Lists;
import dev.benchline.core.stack.Frame;
import java.util.List;
import java.util.stream.Stream;

/**
 * Attributes a stack's time to its owner: the innermost of the project's own functions, whatever
 * libraries it has called.
 */
final class StackOwners {
  private StackOwners() {}

  /** Of a stack with none of the project's code, the innermost frame. */
  static Frame frame(List<Frame> stack) {
    return stack.get(depth(stack));
  }

  static String name(List<Frame> stack) {
    return FunctionNames.plain(frame(stack).function());
  }

  /**
   * The library function that the owner has called; empty if it is in its own code, or in what was
   * inlined there.
   */
  static String callee(List<Frame> stack) {
    return stack.stream()
        .skip(depth(stack) + 1L)
        .filter(frame -> !frame.isInlined())
        .map(frame -> frame.function().replace("@plt", ""))
        .findFirst()
        .orElse("");
  }

  /** The project's functions around the owner, the nearest first. */
  static Stream<String> callers(List<Frame> stack) {
    return Lists.reverse(stack.subList(0, depth(stack))).stream()
        .filter(Frame::isOwn)
        .map(frame -> FunctionNames.plain(frame.function()))
        .filter(caller -> !caller.equals(name(stack)));
  }

  private static int depth(List<Frame> stack) {
    int depth = stack.size() - 1;
    while (depth >= 0 && !stack.get(depth).isOwn()) {
      depth--;
    }
    return depth < 0 ? stack.size() - 1 : depth;
  }
}
