package dev.benchline.compare.explain;

import dev.benchline.core.Internal;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/**
 * One way in which two builds differ.
 *
 * @param name the kernel, pass, group, function or metric
 * @param text whole sentences, with the figures
 * @param share of the extra time, from 0 to 1; empty where it was not measured
 */
public record Evidence(
    Kind kind, String name, String text, OptionalDouble share, List<Exhibit> exhibits) {
  /** Where it was seen. {@code toString} gives the name that JSON uses. */
  public enum Kind {
    KERNEL,
    PASS,
    FUSION,
    CODE,
    MEMORY,
    SIZE,
    FUNCTION,
    WORK,
    CACHE,
    BRANCH,
    SUBNORMAL,
    LAYOUT,
    ALLOCATION,
    LAUNCH,
    COALESCING,
    BANK_CONFLICT,
    OCCUPANCY,
    DIVERGENCE,
    LOCAL_MEMORY,
    ATOMICS,
    PRECISION,
    TENSOR_CORES;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  @Internal
  @Override
  public List<Exhibit> exhibits() {
    return exhibits;
  }

  @Internal
  public Evidence {
    exhibits = List.copyOf(exhibits);
  }

  Evidence showing(List<Exhibit> others) {
    return new Evidence(kind, name, text, share, others);
  }
}
