package dev.benchline.compare.paired;

import static com.google.common.base.Preconditions.checkArgument;

import dev.benchline.compare.verdict.Change;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An estimate of ln(new / base), with its confidence interval. */
public record Interval(double estimate, double low, double high) {
  /** The exact distribution is tabulated in time that grows with the cube of this. */
  public static final int MAX_PAIRS = 1000;

  private static final Map<Integer, double[]> CUMULATIVE = new ConcurrentHashMap<>();

  /**
   * The Hodges-Lehmann estimate and the exact signed-rank interval (Hollander, Wolfe and Chicken,
   * Nonparametric Statistical Methods, chapter 3). With too few pairs for the two-sided level
   * {@code alpha}, the interval is their whole range.
   */
  public static Interval of(double[] logRatios, double alpha) {
    int n = logRatios.length;
    checkArgument(n > 0 && n <= MAX_PAIRS, "an interval takes 1 to %s pairs", MAX_PAIRS);
    double[] averages = new double[n * (n + 1) / 2];
    int next = 0;
    for (int i = 0; i < n; i++) {
      for (int j = i; j < n; j++) {
        averages[next++] = (logRatios[i] + logRatios[j]) / 2;
      }
    }
    Arrays.sort(averages);
    int count = averages.length;
    int rank = Math.max(1, rank(n, alpha));
    return new Interval(
        (averages[(count - 1) / 2] + averages[count / 2]) / 2,
        averages[rank - 1],
        averages[count - rank]);
  }

  /** The largest k for which the signed-rank sum is below k with a chance of at most alpha / 2. */
  static int rank(int pairs, double alpha) {
    double[] cumulative = CUMULATIVE.computeIfAbsent(pairs, Interval::cumulative);
    int rank = 0;
    while (rank < cumulative.length && cumulative[rank] <= alpha / 2) {
      rank++;
    }
    return rank;
  }

  /** The lower half of the sum's distribution, when each rank is in it with a chance of a half. */
  private static double[] cumulative(int pairs) {
    double[] chance = new double[pairs * (pairs + 1) / 4 + 1];
    chance[0] = 1;
    for (int rank = 1; rank <= pairs; rank++) {
      for (int sum = chance.length - 1; sum >= 0; sum--) {
        chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
      }
    }
    for (int sum = 1; sum < chance.length; sum++) {
      chance[sum] += chance[sum - 1];
    }
    return chance;
  }

  public Change asChange() {
    return new Change(Math.exp(estimate), Math.exp(low), Math.exp(high));
  }
}
