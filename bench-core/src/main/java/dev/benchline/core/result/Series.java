package dev.benchline.core.result;

import static java.util.Comparator.comparing;

import dev.benchline.core.Internal;
import java.util.Comparator;
import java.util.Set;

/**
 * What a measurement is of. A part that does not apply, or that an imported file does not give, is
 * empty: a program's size has no dataset.
 */
public record Series(
    String benchmark, String dataset, String backend, String variant, String metric)
    implements Comparable<Series> {
  /** The backend of an existing executable. */
  @Internal public static final String COMMAND_BACKEND = "command";

  /** The metric of the main timing. */
  public static final String TIME = "time";

  /** The metric of an imported main figure that is not a time, such as a rate. */
  public static final String VALUE = "value";

  /** The metric of the comparison that fails where two sides give different results. */
  public static final String RESULT = "result";

  /** The CPU time of a call, where another tool gives it. */
  public static final String CPU_TIME = "cpu-time";

  /** The time that a command's processes spent in their own code. */
  public static final String USER_TIME = "user-time";

  /** The time that the kernel spent for a command's processes. */
  public static final String SYSTEM_TIME = "system-time";

  /** A call on a device as the host sees it, with its launch. */
  public static final String HOST_TIME = "host-time";

  /**
   * The part of a sample's time that was spent waiting for a processor that other programs had. A
   * pair takes it out of the time, so no result has it.
   */
  @Internal public static final String PROCESSOR_WAIT = "processor-wait";

  /** The compiler's CPU time. */
  public static final String COMPILE_TIME = "compile-time";

  /** The size of the compiled program. */
  public static final String SIZE = "size";

  /** The start of the metric for the peak memory of a space, as in {@code memory.device}. */
  public static final String MEMORY = "memory.";

  @Internal public static final String INSTRUCTIONS = "instructions";
  @Internal public static final String CACHE_MISSES = "cache-misses";
  @Internal public static final String BRANCH_MISSES = "branch-misses";
  @Internal public static final String EXCESS_SECTORS = "excess-sectors";
  @Internal public static final String BANK_CONFLICTS = "bank-conflicts";
  @Internal public static final String LOCAL_ACCESSES = "local-accesses";

  /** How the name of a counter ends that comes from no hardware. */
  @Internal public static final String SIMULATED = ".simulated";

  private static final Comparator<Series> ORDER =
      comparing(Series::benchmark)
          .thenComparing(Series::dataset)
          .thenComparing(Series::backend)
          .thenComparing(Series::variant)
          .thenComparing(Series::metric);

  public Series withMetric(String otherMetric) {
    return new Series(benchmark, dataset, backend, variant, otherMetric);
  }

  public boolean isTime() {
    return metric.equals(TIME);
  }

  /** Whether it is one of the metrics of {@code --counters}. */
  @Internal
  public boolean isCounter() {
    return Set.of(
            INSTRUCTIONS,
            CACHE_MISSES,
            BRANCH_MISSES,
            EXCESS_SECTORS,
            BANK_CONFLICTS,
            LOCAL_ACCESSES)
        .contains(metric.replace(SIMULATED, ""));
  }

  /** True for the figure that a benchmark is run for, be it a time or not. */
  public boolean isMain() {
    return isTime() || metric.equals(VALUE);
  }

  /** The benchmark without its entry point. */
  public String program() {
    return benchmark.contains(":") ? benchmark.substring(0, benchmark.lastIndexOf(':')) : benchmark;
  }

  /** The benchmark and the dataset, for people. */
  public String label() {
    return (benchmark + " " + dataset).strip();
  }

  /** The variant's name if there is one, else the backend's. */
  public String build() {
    return variant.isEmpty() ? backend : variant;
  }

  @Override
  public int compareTo(Series other) {
    return ORDER.compare(this, other);
  }
}
