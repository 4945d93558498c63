package dev.benchline.compare.pass;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The pass timings of two sides. Each side's time for a pass is its least over the repeats.
 *
 * <p>A pass is marked when it takes twice the time and 5 ms more, or the reverse. On CPU time with
 * five repeats a side, that rule gave no false alarm in 252 comparisons of identical compiles on an
 * overloaded machine; on wall time or on single logs it gives many, and is only a hint.
 *
 * @param changes by the time gained, most first
 */
public record PassChanges(
    PassLog base, PassLog head, int baseRepeats, int headRepeats, List<Change> changes) {
  public static final int REPEATS_TO_CONFIRM = 5;

  private static final double FACTOR = 2;
  private static final double LEAST_NANOS = 5e6;

  /** gcc's clock ticks every 10 ms, and each of two readings may be a tick off. */
  private static final double LEAST_NANOS_OF_GCC = 25e6;

  /** What became of a pass. */
  public enum Mark {
    SLOWER,
    FASTER,
    NONE
  }

  /**
   * One pass. The times are self times on the clock that {@link #isCpuTime} names, and 0 on a side
   * that does not list it.
   */
  public record Change(
      String name,
      double baseNanos,
      double headNanos,
      OptionalLong baseRuns,
      OptionalLong headRuns,
      Mark mark) {
    public double gainedNanos() {
      return headNanos - baseNanos;
    }
  }

  /** Each list holds repeats of one compile. */
  public static PassChanges of(List<PassLog> baseRepeats, List<PassLog> headRepeats) {
    PassLog base = PassLog.least(baseRepeats);
    PassLog head = PassLog.least(headRepeats);
    if (!base.tool().equals(head.tool())) {
      throw new BenchlineException(
          "the base has timings of "
              + base.tool()
              + " and the new side of "
              + head.tool()
              + ", whose passes cannot be compared");
    }
    ToDoubleFunction<PassTime> clock =
        base.hasCpuTime() && head.hasCpuTime() ? PassTime::steadiestNanos : PassTime::selfNanos;
    double least = base.tool().equals("gcc") ? LEAST_NANOS_OF_GCC : LEAST_NANOS;
    Map<String, PassTime> before = comparable(base, head);
    Map<String, PassTime> after = comparable(head, base);
    List<Change> changes = new ArrayList<>();
    for (String name : Sets.union(before.keySet(), after.keySet())) {
      PassTime was = before.getOrDefault(name, notRun(base));
      PassTime is = after.getOrDefault(name, notRun(head));
      double baseNanos = clock.applyAsDouble(was);
      double headNanos = clock.applyAsDouble(is);
      Mark mark =
          exceeds(headNanos, baseNanos, least)
              ? Mark.SLOWER
              : exceeds(baseNanos, headNanos, least) ? Mark.FASTER : Mark.NONE;
      changes.add(new Change(name, baseNanos, headNanos, was.runs(), is.runs(), mark));
    }
    changes.sort(
        Comparator.comparingDouble(Change::gainedNanos).reversed().thenComparing(Change::name));
    return new PassChanges(
        base, head, baseRepeats.size(), headRepeats.size(), List.copyOf(changes));
  }

  /** Older versions of LLVM list among the passes what newer ones list as analyses. */
  private static Map<String, PassTime> comparable(PassLog log, PassLog other) {
    Map<String, PassTime> rows = new HashMap<>(Maps.uniqueIndex(log.passes(), PassTime::name));
    log.rows().stream()
        .filter(row -> row.kind() == PassTime.Kind.ANALYSIS && other.pass(row.name()).isPresent())
        .forEach(row -> rows.putIfAbsent(row.name(), row));
    return rows;
  }

  /** True if only the new side lists the pass. */
  public boolean isAdded(Change change) {
    return base.rows().stream().noneMatch(row -> row.name().equals(change.name));
  }

  /** True if only the base lists the pass. */
  public boolean isRemoved(Change change) {
    return head.rows().stream().noneMatch(row -> row.name().equals(change.name));
  }

  private static PassTime notRun(PassLog log) {
    boolean countsRuns = log.passes().get(0).runs().isPresent();
    return new PassTime(
        "",
        PassTime.Kind.PASS,
        countsRuns ? OptionalLong.of(0) : OptionalLong.empty(),
        0,
        0,
        OptionalDouble.of(0));
  }

  private static boolean exceeds(double nanos, double other, double least) {
    return nanos >= FACTOR * other && nanos - other >= least;
  }

  public boolean isCpuTime() {
    return base.hasCpuTime() && head.hasCpuTime();
  }

  /** True if the marks are verdicts, and not only hints. */
  public boolean isConfirmed() {
    return isCpuTime() && Math.min(baseRepeats, headRepeats) >= REPEATS_TO_CONFIRM;
  }

  public List<Change> slower() {
    return changes.stream().filter(change -> change.mark == Mark.SLOWER).toList();
  }

  public List<String> warnings() {
    return Stream.concat(base.warnings().stream(), head.warnings().stream()).distinct().toList();
  }
}
