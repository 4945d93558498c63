package dev.benchline.compare.explain;

import java.util.List;

/** Evidence, and how much it says. */
public record Finding(Rank rank, Evidence evidence) {
  /**
   * The most telling first: a known way of getting slower, before the place where time went, before
   * a mere difference.
   */
  public enum Rank {

    /** What makes up the very figure that is explained, where that is no run time. */
    PART_OF_FIGURE,
    LOST_FUSION,
    EXTRA_COPY,
    /** After an edit, the changes in a kernel's code are more likely effects than causes. */
    EDITED_KERNEL,
    LOST_VECTORS,
    PASS_OFF,
    SPILLS,
    SLOW_KERNEL,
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
    this(rank, new Evidence(kind, name, text, exhibits));
  }
}
