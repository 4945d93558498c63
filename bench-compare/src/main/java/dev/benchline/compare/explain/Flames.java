package dev.benchline.compare.explain;

import com.google.common.collect.Iterables;
import dev.benchline.core.stack.Frame;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Joins the stacks of both sides into a differential flame graph. */
final class Flames {
  private static final double LEAST_WIDTH = 0.005;
  private static final int DEEPEST = 40;

  private final Map<String, Flames> callees = new TreeMap<>();
  private double baseNanos;
  private double newNanos;

  private Flames() {}

  static Exhibit of(TimeSpent time) {
    Flames root = new Flames();
    time.base()
        .nanos()
        .weights()
        .forEach((stack, nanos) -> root.along(stack).forEach(node -> node.baseNanos += nanos));
    time.head()
        .nanos()
        .weights()
        .forEach((stack, nanos) -> root.along(stack).forEach(node -> node.newNanos += nanos));
    List<Exhibit.Flame.Box> boxes = new ArrayList<>();
    root.addTo(boxes, 0, "one call", LEAST_WIDTH * root.newNanos);
    return new Exhibit.Flame("Where the time goes", boxes);
  }

  /** More digits would be noise, and would make the stored result larger. */
  static double rounded(double nanos) {
    return new BigDecimal(nanos, new MathContext(4)).doubleValue();
  }

  /**
   * What leads up to the project's own code is the same on both sides, and a recursion is one box.
   */
  private List<Flames> along(List<Frame> stack) {
    List<Flames> path = new ArrayList<>(List.of(this));
    String caller = "";
    for (Frame frame :
        stack.subList(Math.max(0, Iterables.indexOf(stack, Frame::isOwn)), stack.size())) {
      String function = FunctionNames.plain(frame.function());
      if (!function.equals(caller)
          && path.size() <= DEEPEST
          && (frame.isOwn() || !frame.isInlined())) {
        path.add(
            path.get(path.size() - 1).callees.computeIfAbsent(function, unused -> new Flames()));
        caller = function;
      }
    }
    return path;
  }

  private void addTo(List<Exhibit.Flame.Box> boxes, int depth, String function, double leastNanos) {
    if (Math.max(baseNanos, newNanos) >= leastNanos) {
      boxes.add(new Exhibit.Flame.Box(depth, function, rounded(baseNanos), rounded(newNanos)));
      callees.forEach((name, callee) -> callee.addTo(boxes, depth + 1, name, leastNanos));
    }
  }
}
