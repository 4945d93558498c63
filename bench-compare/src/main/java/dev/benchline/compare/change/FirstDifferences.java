package dev.benchline.compare.change;

import java.util.stream.IntStream;

/** How far each series jumps from one revision to the next, at a sample of the revisions. */
final class FirstDifferences {
  private static final int COMPARED = 256;

  /**
   * A row for each revision, so that one series is compared with many in a loop that vectorises.
   */
  private final float[][] sizes;

  /** 1 where a jump is known, and 0 at a gap. */
  private final float[][] known;

  /** {@code logs} has a row for each series and a column for each revision, with NaN for a gap. */
  FirstDifferences(double[][] logs) {
    int all = logs.length == 0 ? 0 : logs[0].length - 1;
    sizes = new float[Math.min(COMPARED, all)][logs.length];
    known = new float[sizes.length][logs.length];
    for (int series = 0; series < logs.length; series++) {
      for (int row = 0; row < sizes.length; row++) {
        int at = (int) ((long) row * all / sizes.length);
        float jump = (float) (logs[series][at + 1] - logs[series][at]);
        if (!Float.isNaN(jump)) {
          sizes[row][series] = jump;
          known[row][series] = 1;
        }
      }
    }
  }

  /**
   * The mean difference from each of a range of series; infinite unless the other covers most of
   * this one.
   */
  double[] distances(int series, int first, int end) {
    float[] sums = new float[end];
    float[] shared = new float[end];
    for (int row = 0; row < sizes.length; row++) {
      if (known[row][series] > 0) {
        addDifferences(sums, first, sizes[row], known[row], sizes[row][series]);
        add(shared, first, known[row]);
      }
    }
    return IntStream.range(first, end)
        .mapToDouble(
            other ->
                shared[other] > 0.8 * shared[series]
                    ? sums[other] / shared[other]
                    : Double.POSITIVE_INFINITY)
        .toArray();
  }

  private static void addDifferences(
      float[] sums, int first, float[] jumps, float[] weights, float own) {
    for (int other = first; other < sums.length; other++) {
      sums[other] += weights[other] * Math.abs(own - jumps[other]);
    }
  }

  private static void add(float[] sums, int first, float[] weights) {
    for (int other = first; other < sums.length; other++) {
      sums[other] += weights[other];
    }
  }
}
