package dev.benchline.runner.sampling;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNullElse;

import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import dev.benchline.core.result.Samples;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rule of a run. It always picks the side that is furthest behind, so that all meet the same
 * noise. A side is done once it has had its least calls and its least time, and one that keeps its
 * process goes on for a while until its figure has settled.
 */
public final class Convergence implements TurnRule {
  /** Keeps a run file small where calls are tiny and the time allowed is long. */
  private static final int MOST_SAMPLES = 1_000_000;

  private static final int BATCHES = 5;
  private static final double RELATIVE_ERROR = 0.01;

  private final int minCalls;
  private final Duration minTime;
  private final @Nullable Duration settlingTime;
  private final Map<Lane, Settling> settling = new HashMap<>();
  private final Set<Lane> done = new HashSet<>();

  /** Looking costs time, so it is done after every fifth more samples. */
  private record Settling(Duration deadline, int nextLook) {}

  /** With a null {@code settlingTime}, a figure has as long again to settle. */
  public Convergence(int minCalls, Duration minTime, @Nullable Duration settlingTime) {
    this.minCalls = minCalls;
    this.minTime = minTime;
    this.settlingTime = settlingTime;
  }

  @Override
  public Optional<Lane> next(List<Lane> lanes) {
    return lanes.stream().filter(this::wantsMore).min(comparingDouble(this::progress));
  }

  boolean wantsMore(Lane lane) {
    if (!done.contains(lane) && (!lane.isAlive() || hasEnough(lane))) {
      done.add(lane);
    }
    return !done.contains(lane);
  }

  private boolean hasEnough(Lane lane) {
    return lane.turns() >= minCalls
        && (lane.instance().isShortOfTime()
            || lane.turns() >= MOST_SAMPLES
            || (progress(lane) >= 1
                && (!lane.benchmark().keepsItsProcess() || hasWaitedEnough(lane))));
  }

  private boolean hasWaitedEnough(Lane lane) {
    Settling state =
        settling.computeIfAbsent(
            lane,
            unused ->
                new Settling(lane.spent().plus(requireNonNullElse(settlingTime, lane.spent())), 0));
    if (lane.spent().compareTo(state.deadline) >= 0) {
      return true;
    } else if (lane.turns() < state.nextLook) {
      return false;
    }
    settling.put(lane, new Settling(state.deadline, lane.turns() + Math.max(1, lane.turns() / 5)));
    return hasSettled(lane.nanos());
  }

  /** The share of the least number of calls, or of the least time, whichever is behind. */
  private double progress(Lane lane) {
    double byCalls = (double) lane.turns() / minCalls;
    return minTime.isZero()
        ? byCalls
        : Math.min(byCalls, (double) lane.spent().toNanos() / minTime.toNanos());
  }

  /**
   * Whether more calls would leave the median where it is. Neighbouring calls are far from
   * independent on a busy machine, so this goes by the medians of consecutive batches (the method
   * of batch means): their standard error must be within 1%, or they must be a tick apart.
   */
  public static boolean hasSettled(double[] nanos) {
    int batches = Math.min(BATCHES, nanos.length);
    if (batches < 2) {
      return false;
    }
    Stats medians =
        Stats.of(
            IntStream.range(0, batches)
                .mapToObj(
                    i ->
                        Arrays.copyOfRange(
                            nanos, i * nanos.length / batches, (i + 1) * nanos.length / batches))
                .mapToDouble(Quantiles.median()::computeInPlace));
    return medians.max() - medians.min() <= Samples.of(nanos).tickNanos()
        || medians.sampleStandardDeviation() / Math.sqrt(batches)
            <= RELATIVE_ERROR * medians.mean();
  }
}
