package dev.benchline.report.explain;

import dev.benchline.compare.explain.Exhibit;
import dev.benchline.core.Internal;
import dev.benchline.report.Quantities;
import dev.benchline.report.Section;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A differential flame graph. A box is as wide as its time on the new side, and coloured by the
 * change of its own time.
 */
@Internal
public final class FlameSection {
  /** What the template is given. */
  public record Model(String title, int depth, List<Placed> boxes) {}

  /**
   * {@code left}, {@code width} and {@code heat} are percentages. The heat is negative where less
   * time is spent.
   */
  public record Placed(
      String function, String times, int depth, double left, double width, long heat) {}

  private FlameSection() {}

  static Section of(Exhibit.Flame flame) {
    List<Exhibit.Flame.Box> boxes = flame.boxes();
    double[] ownChange = boxes.stream().mapToDouble(FlameSection::change).toArray();
    double[] left = new double[boxes.size()];
    double[] filled = new double[boxes.size()];
    List<Integer> callers = new ArrayList<>();
    for (int i = 0; i < boxes.size(); i++) {
      Exhibit.Flame.Box box = boxes.get(i);
      callers.subList(box.depth(), callers.size()).clear();
      if (box.depth() > 0) {
        int caller = callers.get(box.depth() - 1);
        ownChange[caller] -= change(box);
        left[i] = left[caller] + filled[caller];
        filled[caller] += box.newNanos();
      }
      callers.add(i);
    }
    double whole =
        boxes.stream()
            .mapToDouble(Exhibit.Flame.Box::newNanos)
            .reduce(Double.MIN_NORMAL, Math::max);
    double largest = Arrays.stream(ownChange).map(Math::abs).reduce(Double.MIN_NORMAL, Math::max);
    List<Placed> placed =
        IntStream.range(0, boxes.size())
            .filter(i -> boxes.get(i).newNanos() > 0)
            .mapToObj(
                i -> {
                  Exhibit.Flame.Box box = boxes.get(i);
                  return new Placed(
                      box.function(),
                      Quantities.time(box.baseNanos()) + " → " + Quantities.time(box.newNanos()),
                      box.depth(),
                      100 * left[i] / whole,
                      100 * box.newNanos() / whole,
                      Math.round(100 * ownChange[i] / largest));
                })
            .toList();
    return new Section.Figure(
        "explain/flame.ftlh",
        new Model(
            flame.title(), 1 + placed.stream().mapToInt(Placed::depth).max().orElse(0), placed),
        List.of());
  }

  private static double change(Exhibit.Flame.Box box) {
    return box.newNanos() - box.baseNanos();
  }
}
