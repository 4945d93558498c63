package dev.benchline.compare.explain;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.OptionalDouble;

/** Evidence, and how much it says. */
public record Finding(Rank rank, Evidence evidence) {
  /**
   * Among findings with the same share of the extra time, or with none, the most telling comes
   * first.
   */
  public enum Rank {

    /** A part of the metric itself, where that is a size, a peak of memory or a compile time. */
    PART_OF_FIGURE,
    /** What a GPU's kernel does differently. It comes before the kernel, which is plain to see. */
    ON_DEVICE,
    /** A function or kernel in which extra time was measured. */
    PLACE,
    /** What the processor did more of in that place. */
    MECHANISM,
    /**
     * It is always reported, since its cost is spread over many kernels and the Python between
     * them.
     */
    GRAPH_BREAK,
    LOST_FUSION,
    EXTRA_COPY,

    LOST_VECTORS,
    PASS_OFF,
    SPILLS,

    MORE_KERNELS,
    COSTLY_LOOP,
    DIVERGENCE,
    MEMORY,
    DIFFERENT_CODE,
    /** True, but not where the time went, or too general to lead. */
    ASIDE
  }

  public Finding(Rank rank, Evidence.Kind kind, String name, String text) {
    this(rank, kind, name, text, List.of());
  }

  Finding(Rank rank, Evidence.Kind kind, String name, String text, List<Exhibit> exhibits) {
    this(rank, new Evidence(kind, name, text, OptionalDouble.empty(), exhibits));
  }

  /**
   * This finding, with the share of the extra time that was measured in the code that it is about.
   */
  public Finding withShare(double share) {
    return new Finding(
        rank,
        new Evidence(
            evidence.kind(),
            evidence.name(),
            evidence.text(),
            OptionalDouble.of(
                (double) Math.round(1000 * Doubles.constrainToRange(share, 0, 1)) / 1000),
            evidence.exhibits()));
  }

  Finding withShare(OptionalDouble share) {
    return share.isPresent() ? withShare(share.getAsDouble()) : this;
  }

  double share() {
    return evidence.share().orElse(0);
  }
}
