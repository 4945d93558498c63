package dev.benchline.compare.gpu;

import static java.util.Comparator.comparingDouble;

import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.gpu.SourceLine;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The same kernel, or its replacement, on both sides. */
record LaunchPair(KernelLaunch base, KernelLaunch head) {
  /** With less of a count on the kernel's own lines, most of it is in code that was inlined. */
  private static final double OWN_SHARE = 0.3;

  Bounds before() {
    return new Bounds(base);
  }

  Bounds after() {
    return new Bounds(head);
  }

  double extraNanos() {
    return head.nanos() - base.nanos();
  }

  boolean has(Counter counter) {
    return base.has(counter) && head.has(counter);
  }

  /** Never negative. */
  double more(Counter counter) {
    return has(counter) ? Math.max(0, head.get(counter) - base.get(counter)) : 0;
  }

  /** New over base; 1 if that is not known. */
  double ratio(Counter counter) {
    return has(counter) && base.get(counter) > 0 ? head.get(counter) / base.get(counter) : 1;
  }

  boolean differs(Counter counter) {
    return has(counter) && base.get(counter) != head.get(counter);
  }

  /** How much longer the busiest of these units works. */
  double longerBusy(Counter... units) {
    return Math.max(0, after().busiest(units) - before().busiest(units));
  }

  /** The part of an amount that is due to its having been multiplied by this factor. */
  static double due(double factor) {
    return factor > 1 ? 1 - 1 / factor : 0;
  }

  /**
   * As in " at k.cu:10": the new side's line that has gained most of a count. Empty if there are no
   * lines.
   */
  String at(ToDoubleFunction<SourceLine> count) {
    Map<String, Double> earlier = new HashMap<>();
    base.lines()
        .forEach(line -> earlier.merge(line.text().strip(), count.applyAsDouble(line), Math::max));
    ToDoubleFunction<SourceLine> gain =
        line -> count.applyAsDouble(line) - earlier.getOrDefault(line.text().strip(), 0.0);
    double most = head.lines().stream().mapToDouble(gain).max().orElse(0);
    List<SourceLine> own = head.lines().stream().filter(SourceLine::isOwn).toList();
    return own.stream()
        .max(comparingDouble(gain))
        .filter(line -> gain.applyAsDouble(line) >= OWN_SHARE * most)
        .or(() -> own.stream().max(comparingDouble(line -> line.count(Counter.STALLS))))
        .or(() -> head.lines().stream().max(comparingDouble(gain)))
        .filter(unused -> most > 0)
        .map(line -> " at " + line.place())
        .orElse("");
  }

  String at(Counter counter) {
    return at(line -> line.count(counter));
  }

  static String whole(double count) {
    return String.format(Locale.ROOT, "%,.0f", count);
  }

  /** As in "48 where it had 1,056". */
  String now(Counter counter, String noun) {
    return whole(head.get(counter)) + " " + noun + " where it had " + whole(base.get(counter));
  }
}
