package dev.benchline.compare.profile;

import dev.benchline.core.profile.View;
import java.util.OptionalInt;

/**
 * What stands out among the ranks, in one view.
 *
 * @param rank the slow rank, or the one that changed most
 * @param baseRank the fast rank, or the same rank of the base
 * @param step the step in which the two differ most, within one cluster
 * @param gap how far apart they are, as a share of the mean
 */
public record RankFinding(
    View view,
    RankFinding.Kind kind,
    int rank,
    int baseRank,
    OptionalInt step,
    double gap,
    String text) {
  /** The first two are of one cluster, and the rest of two. */
  public enum Kind {
    STRAGGLER,
    BALANCED,
    RANK_CHANGED,
    ALL_CHANGED,
    UNCHANGED
  }
}
