package dev.benchline.runner.harness.jmh;

import com.google.common.math.Quantiles;
import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Says when a fork has warmed up. A JVM often rests on a plateau before it gets faster, which no
 * look at the latest iterations can tell from the end. So a benchmark's first fork runs for long,
 * and shows how many iterations the later ones need at least. {@code JmhWarmUp} scores this on the
 * recordings of Traini et al., "Towards effective assessment of steady state performance in Java
 * software" (2023).
 */
@Internal
public final class SteadyState {
  private static final double FIRST_FORK_NANOS = 5e9;
  static final double MOST_NANOS = 20e9;
  private static final int FEWEST_ITERATIONS = 6;

  /** Operations that take this long together have given the compiler its time. */
  private static final double SLOW_NANOS = 3e9;

  private static final double FLAT = 1.03;
  private static final double SLOWING = 1.1;
  private static final double NEAR = 1.05;
  private static final int WINDOW = 10;
  private static final int RECENT = 3;
  private static final double BUSY_COMPILER = 0.2;

  /** Allocation is several times slower until the heap's pages have all been touched. */
  private static final double GROWING_BYTES_PER_NANO = 0.04;

  /**
   * One iteration of JMH.
   *
   * @param nanos of one operation
   * @param lengthNanos of the whole iteration, without its set-up
   * @param compilingNanos what the JIT compiler spent meanwhile
   * @param grownBytes the memory that the process touched for the first time
   */
  public record Iteration(
      double nanos, double lengthNanos, double compilingNanos, double grownBytes) {}

  private final long leastIterations;
  private final double leastNanos;
  private final List<Iteration> iterations = new ArrayList<>();
  private double elapsedNanos;

  private SteadyState(long leastIterations, double leastNanos) {
    this.leastIterations = leastIterations;
    this.leastNanos = leastNanos;
  }

  public static SteadyState ofFirstFork() {
    return new SteadyState(0, FIRST_FORK_NANOS);
  }

  /** Takes the {@link #iterationsNeeded} of a first fork. */
  public static SteadyState after(long iterations) {
    return new SteadyState(iterations, 0);
  }

  public void add(Iteration iteration) {
    iterations.add(iteration);
    elapsedNanos += iteration.lengthNanos;
  }

  /** True once the fork is steady, or has had all the time that it gets. */
  public boolean isOver() {
    return isSteady() || (elapsedNanos >= MOST_NANOS && iterations.size() >= FEWEST_ITERATIONS / 2);
  }

  public boolean isSteady() {
    return iterations.size()
            >= Math.max(leastIterations, elapsedNanos < SLOW_NANOS ? FEWEST_ITERATIONS : 2)
        && elapsedNanos >= leastNanos
        && isFlat()
        && recentRate(Iteration::compilingNanos) <= BUSY_COMPILER
        && recentRate(Iteration::grownBytes) <= GROWING_BYTES_PER_NANO;
  }

  /**
   * Whether the earlier half, at its best, was as fast as the later one, within that one's noise.
   */
  private boolean isFlat() {
    int count = iterations.size();
    int half = count / 2;
    List<Double> later = nanos(count - half, count);
    List<Double> earlier = nanos(count - 2 * half, count - half);
    double best = Collections.min(later);
    // Only the first fork runs long enough to tell a drift from a busy moment of the machine.
    boolean isSlowing = leastNanos > 0 && best > SLOWING * Quantiles.median().compute(earlier);
    return !isSlowing
        && Collections.min(earlier) <= Math.max(FLAT * best, Quantiles.median().compute(later));
  }

  private double recentRate(ToDoubleFunction<Iteration> amount) {
    int count = iterations.size();
    List<Iteration> recent = iterations.subList(Math.max(1, count - RECENT), count);
    return recent.stream().mapToDouble(amount).sum()
        / recent.stream().mapToDouble(Iteration::lengthNanos).sum();
  }

  /** How many iterations it took to come near the speed of its last quarter. */
  public int iterationsNeeded() {
    int count = iterations.size();
    List<Double> last = nanos(count - Math.max(1, count / 4), count);
    double near =
        Math.max(
            NEAR * Quantiles.median().compute(last), Quantiles.quartiles().index(3).compute(last));
    return IntStream.range(1, count)
        .filter(start -> median(start, Math.min(count, start + WINDOW)) <= near)
        .map(start -> Math.min(count, start + WINDOW / 2))
        .findFirst()
        .orElse(count);
  }

  private double median(int from, int to) {
    return Quantiles.median().compute(nanos(from, to));
  }

  private List<Double> nanos(int from, int to) {
    return iterations.subList(from, to).stream().map(Iteration::nanos).toList();
  }
}
