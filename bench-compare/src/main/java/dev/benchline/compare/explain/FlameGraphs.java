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
final class FlameGraphs {
  private static final double LEAST_WIDTH = 0.005;
  private static final int DEEPEST = 40;

  private final Map<String, FlameGraphs> callees = new TreeMap<>();
  private double baseNanos;
  private double newNanos;

  private FlameGraphs() {}

  static Exhibit of(TimeBreakdown time) {
    FlameGraphs root = new FlameGraphs();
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
   * Drops the frames above the project's own code, which both sides share, and collapses recursion.
   */
  private List<FlameGraphs> along(List<Frame> stack) {
    List<FlameGraphs> path = new ArrayList<>(List.of(this));
    String caller = "";
    for (Frame frame :
        stack.subList(Math.max(0, Iterables.indexOf(stack, Frame::isOwn)), stack.size())) {
      String function = FunctionNames.plain(frame.function());
      if (!function.equals(caller)
          && path.size() <= DEEPEST
          && (frame.isOwn() || !frame.isInlined())) {
        path.add(
            path.get(path.size() - 1)
                .callees
                .computeIfAbsent(function, unused -> new FlameGraphs()));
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
