package dev.benchline.core.result;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.ImmutableDoubleArray;
import dev.benchline.core.Percentiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** At least one finite figure, in the order measured, with the processes that gave them. */
public final class Samples {
  private final ImmutableDoubleArray values;
  private final List<Integer> processStarts;
  private final double median;

  private Samples(ImmutableDoubleArray values, List<Integer> processStarts) {
    checkArgument(!values.isEmpty(), "a result needs at least one sample");
    this.values = values;
    this.processStarts = List.copyOf(processStarts);
    this.median = Percentiles.median(values.toArray());
  }

  /** Samples from one process. */
  public static Samples of(double... values) {
    return of(values, List.of(0));
  }

  /** Samples from several processes, each of which starts at one of the given positions. */
  public static Samples of(double[] values, List<Integer> processStarts) {
    return new Samples(ImmutableDoubleArray.copyOf(values), processStarts);
  }

  /** The samples of several processes, one process after another. */
  public static Samples concat(List<Samples> processes) {
    ImmutableDoubleArray.Builder all = ImmutableDoubleArray.builder();
    List<Integer> starts = new ArrayList<>();
    int count = 0;
    for (Samples process : processes) {
      starts.add(count);
      all.addAll(process.values);
      count += process.count();
    }
    return new Samples(all.build(), starts);
  }

  /** The step of the clock that gave these times: a microsecond if all are whole ones, else 1. */
  public double tickNanos() {
    return values.stream().allMatch(nanos -> nanos % 1000 == 0) ? 1000 : 1;
  }

  public int count() {
    return values.length();
  }

  public double[] toArray() {
    return values.toArray();
  }

  public List<Integer> processStarts() {
    return processStarts;
  }

  public double median() {
    return median;
  }

  /** From 0, the smallest sample, to 100, the largest, interpolating between neighbours. */
  public double percentile(int percent) {
    return Percentiles.of(values.toArray(), percent);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Samples samples
        && values.equals(samples.values)
        && processStarts.equals(samples.processStarts);
  }

  @Override
  public int hashCode() {
    return Objects.hash(values, processStarts);
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
