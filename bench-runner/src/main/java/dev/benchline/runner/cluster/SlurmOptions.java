package dev.benchline.runner.cluster;

import com.google.common.math.LongMath;
import dev.benchline.core.BenchlineException;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What each task asks of Slurm. What is not set is the cluster's default. Each setter returns this
 * object.
 */
public final class SlurmOptions {
  final List<String> words = new ArrayList<>();

  public SlurmOptions partition(String name) {
    return sbatch("--partition=" + name);
  }

  /** A number, or a type and a number as in {@code a100:1}. */
  public SlurmOptions gpus(String wanted) {
    return sbatch("--gres=gpu:" + wanted);
  }

  /** No other job runs on a task's node. */
  public SlurmOptions exclusive() {
    return sbatch("--exclusive");
  }

  /** Rounded up to whole minutes; zero or less for none. */
  public SlurmOptions timeLimit(Duration limit) {
    return sbatch(
        "--time=" + Math.max(0, LongMath.divide(limit.toMillis(), 60_000, RoundingMode.CEILING)));
  }

  /** Any other option of {@code sbatch}, as one word. */
  public SlurmOptions sbatch(String option) {
    if (!option.startsWith("-")) {
      throw new BenchlineException(
          "\""
              + option
              + "\" is not an option of sbatch; write each as one word, as in --account=compilers");
    }
    words.add(option);
    return this;
  }
}
