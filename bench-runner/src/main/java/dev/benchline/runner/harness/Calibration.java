package dev.benchline.runner.harness;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import dev.benchline.core.Internal;
import dev.benchline.runner.BenchmarkFailure;
import java.util.List;

/**
 * Finds the {@link Pace} of a benchmark whose framework can be told how many loops to make, and how
 * long. It goes by what a process costs, since work outside the timer can be most of that.
 */
@Internal
public final class Calibration {
  private static final long MOST_ITERATIONS = 1_000_000_000;

  /** What a loop may cost, with its untimed work, beyond what a process costs anyway. */
  private static final double ALLOWED_NANOS = 25e6;

  /** A first call that takes this many times as long as the next is not the steady state. */
  private static final double COLD = 1.2;

  /**
   * One process.
   *
   * @param nanos the time of an iteration in each loop; none if the benchmark gave no time
   * @param processNanos what the whole process took
   * @param neededNanos the shortest loop that would give the true figure, if the framework knows
   */
  public record Trial(List<Double> nanos, double processNanos, double neededNanos) {
    double best() {
      return nanos.stream().mapToDouble(one -> one).min().orElse(0);
    }
  }

  /** Runs the benchmark. */
  public interface Trials {
    Trial run(Pace pace) throws BenchmarkFailure;
  }

  private final Trials trials;
  private final Trial single;
  private Pace pace;
  private Trial latest;

  private Calibration(Trials trials) throws BenchmarkFailure {
    this.trials = trials;
    this.single = trials.run(Pace.of(1, 2));
    this.latest = single;
    double first = single.nanos.isEmpty() ? 0 : single.nanos.get(0);
    double warmUp = first - single.best();
    boolean isCold = first > COLD * single.best() && warmUp > ShortLoops.SHORT_NANOS;
    this.pace = new Pace(1, 1, single.best(), isCold ? warmUp : 0);
  }

  public static Pace of(Trials trials, int mostLoops) throws BenchmarkFailure {
    return new Calibration(trials).find(mostLoops);
  }

  private Pace find(int mostLoops) throws BenchmarkFailure {
    if (single.best() <= 0) {
      return pace;
    }
    boolean isAffordable = true;
    while (isAffordable && pace.loopNanos() < needed() && pace.iterations() < MOST_ITERATIONS) {
      isAffordable = lengthen();
    }
    pace = pace.withLoops(Math.min(mostLoops, ShortLoops.count(latest.processNanos)));
    return isAffordable && pace.loopNanos() < 4 * ShortLoops.SHORT_NANOS
        ? pace.withIterations(
            ShortLoops.lengthFor(
                pace.iterations(),
                Math.min(ShortLoops.LONGER, (long) growthWithin(4 * allowed())),
                length -> trials.run(pace.withIterations(length)).best()))
        : pace;
  }

  /** False once the loop costs all that it may. */
  private boolean lengthen() throws BenchmarkFailure {
    double growth = Math.min(1.2 * needed() / pace.loopNanos(), growthWithin(allowed()));
    pace =
        pace.withIterations(
            Longs.constrainToRange(
                (long) Math.ceil(growth * (double) pace.iterations()),
                Math.min(pace.iterations() + 1, MOST_ITERATIONS),
                MOST_ITERATIONS));
    latest = trials.run(pace);
    if (isCostly()) {
      // The machine may have been busy.
      Trial again = trials.run(pace);
      latest = again.processNanos < latest.processNanos ? again : latest;
    }
    if (latest.best() <= 0) {
      return false;
    }
    pace = pace.withIterationNanos(latest.best());
    if (!isCostly()) {
      return true;
    }
    double share = Math.min(1, growthWithin(allowed()));
    pace = pace.withIterations((long) Math.ceil(share * (double) pace.iterations()));
    return false;
  }

  private boolean isCostly() {
    return growthWithin(allowed()) < 1.2;
  }

  private double needed() {
    return Math.max(ShortLoops.SHORT_NANOS, latest.neededNanos);
  }

  private double allowed() {
    return Doubles.max(ALLOWED_NANOS, 3 * needed(), single.processNanos);
  }

  /** A little of what every process costs may be the loop's. */
  private double growthWithin(double nanos) {
    return nanos / Math.max(latest.processNanos - single.processNanos, single.processNanos / 16);
  }
}
